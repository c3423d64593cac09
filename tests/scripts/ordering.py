import networkx as nx

if __name__ == "__main__":
    G = nx.path_graph(200_000)
    order = nx.spectral_ordering(G)
    print(order[:3], order == sorted(order))
