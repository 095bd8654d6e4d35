"""Loading and perturbing pictures."""
