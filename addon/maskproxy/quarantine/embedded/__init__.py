"""The default Q-Model: code lists the possible answers, and flan-t5 ranks them."""
