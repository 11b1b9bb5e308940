"""Draw policies as people write them down: a list of rows, or a grid."""
