"""Files of many claims, as people save them, and the results written beside their columns."""

from oracle.claimfiles.rows import ClaimFile, ClaimRow, read_claim_file

__all__ = ["ClaimFile", "ClaimRow", "read_claim_file"]
