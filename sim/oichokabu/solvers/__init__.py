"""Best play and exact values, and the tables that names such as `equilibrium` stand for."""
