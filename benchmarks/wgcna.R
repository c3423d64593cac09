# R's answers for an expression table (samples by genes, no header).
# Usage: Rscript wgcna.R TABLE OUT pipeline|cuts [signed]
suppressMessages(library(WGCNA))
arguments <- commandArgs(trailingOnly = TRUE)
X <- as.matrix(data.table::fread(arguments[1], header = FALSE))
signed <- length(arguments) > 3
invisible(capture.output(allowWGCNAThreads(2)))

started <- Sys.time()
A <- adjacency(X, power = if (signed) 12 else 6, type = if (signed) "signed" else "unsigned")
distance <- 1 - TOMsimilarity(A, verbose = 0)
tree <- fastcluster::hclust(as.dist(distance), "average")
cut <- function(deep, on_branch) {
  cutreeDynamic(tree, distM = distance, deepSplit = deep, pamRespectsDendro = on_branch,
                minClusterSize = 30, verbose = 0)
}
labels <- list(merged = mergeCloseModules(X, cut(2, TRUE), cutHeight = 0.25, verbose = 0)$colors)
cat(as.numeric(Sys.time() - started, units = "secs"), "\n")

if (arguments[3] == "cuts") {
  for (deep in 0:4) for (on_branch in c(TRUE, FALSE)) {
    labels[[paste(deep, on_branch, sep = "_")]] <- cut(deep, on_branch)
  }
}
write.table(labels, arguments[2], sep = "\t", row.names = FALSE, quote = FALSE)
