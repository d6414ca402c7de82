"""`site-gen verify`: do the downloads give what the page shows?"""
