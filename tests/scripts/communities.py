import sys

import networkx as nx
from networkx.algorithms.community import louvain_communities, modularity

G = nx.karate_club_graph()
parts = louvain_communities(G, weight=None, seed=42)
print(len(parts), "communities", round(modularity(G, parts, weight=None), 2))
sys.exit(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
