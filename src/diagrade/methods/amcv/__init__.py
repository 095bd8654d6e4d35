"""Adaptive Multi-View and Consistency Verification: vote over views, and settle doubts."""
