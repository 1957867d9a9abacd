"""A file or folder for each thing a user does, with its public function, result and tables."""
