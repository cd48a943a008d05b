"""What every sample site is made of."""
