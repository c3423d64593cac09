"""The four method families, through NetworkX and through igraph."""

import igraph as ig
import networkx as nx

import nx_spectral_comm as nsc

nsc.install()  # Puts the methods on nx.community and igraph.Graph.

print("NetworkX")
karate, women = nx.karate_club_graph(), nx.davis_southern_women_graph()
for name, communities in {
    "spectral modularity": nx.community.leading_eigenvector_communities(karate, weight=None),
    "Laplacian": nx.community.laplacian_communities(karate, 2, weight=None),
    "Bethe Hessian": nx.community.bethe_hessian_communities(karate, weight=None),
    "Ravasz": nx.community.ravasz_communities(karate, weight=None),
}.items():
    quality = nx.community.modularity(karate, communities, weight=None)
    print(f"  karate club, {name}: {len(communities)} communities, Q = {quality:.4f}")
communities = nx.community.svd_ms_communities(women, 3)
print(f"  Southern Women, SVD-MS: Barber Q = {nsc.barber_modularity(women, communities):.4f}")

print("igraph")
nsc.install(replace=True)  # Also replaces igraph's own community_leading_eigenvector.
zachary = ig.Graph.Famous("Zachary")
for name, clustering in {
    "spectral modularity": zachary.community_leading_eigenvector(),
    "Laplacian": zachary.community_laplacian(2),
    "Bethe Hessian": zachary.community_bethe_hessian(),
    "Ravasz": zachary.community_ravasz().as_clustering(),
}.items():
    print(f"  karate club, {name}: {len(clustering)} communities, Q = {clustering.modularity:.4f}")
clustering = ig.Graph.from_networkx(women).community_svd_ms(3, types="bipartite")
print(f"  Southern Women, SVD-MS: Barber Q = {clustering.barber_modularity:.4f}")
