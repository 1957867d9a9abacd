"""`Results`, and the tables, conclusions and page that show scores on analogies."""
