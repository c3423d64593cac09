from igraph import Graph

g = Graph.Famous("Zachary")
clustering = g.community_leading_eigenvector(weights=None, arpack_options=None)
print(len(clustering), round(clustering.modularity, 4))
