"""What every kind of learning uses: alphabets, observations, budgets and results."""
