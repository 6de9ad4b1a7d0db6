# Each example checks its own result, and runs as a test.
