"""Files of many claims, as people save them, and the results written beside their columns."""
