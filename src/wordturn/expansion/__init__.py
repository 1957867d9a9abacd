"""Growing a vocabulary with new words and with foreign ones (Pitis 2016, §6)."""
