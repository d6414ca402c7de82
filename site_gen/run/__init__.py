"""Step 2: each demo becomes a `Job`, and each job a `Result`."""
