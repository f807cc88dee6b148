"""Training the paper's SVM and RCNN."""
