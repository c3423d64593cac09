"""Every picture in ``nsc.plot``, saved as gallery.png in the current folder."""

import matplotlib.pyplot as plt
import networkx as nx

import nx_spectral_comm as nsc

novel, women = nx.les_miserables_graph(), nx.davis_southern_women_graph()
sparse = nx.planted_partition_graph(5, 400, 0.015, 0.0008, seed=0)
model = nsc.ravasz_barabasi_graph(5)
tree = nsc.ravasz(novel, weight=None)

figure, axes = plt.subplots(2, 3, figsize=(14, 9), layout="constrained")
nsc.plot.network(novel, nsc.leading_eigenvector(novel), ax=axes[0, 0])
nsc.plot.spectrum(nsc.bethe_hessian(sparse), ax=axes[0, 1])
nsc.plot.incidence(women, nsc.svd_ms(women), ax=axes[0, 2])
nsc.plot.dendrogram(tree, ax=axes[1, 0])
nsc.plot.overlap(tree, ax=axes[1, 1])
nsc.plot.clustering(model, min_degree=20, ax=axes[1, 2])
figure.savefig("gallery.png", dpi=80)
print("Saved gallery.png")
