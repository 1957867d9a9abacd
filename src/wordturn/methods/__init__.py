"""Ways to answer a : b :: c : ?. A method says what to score, and never scans."""
