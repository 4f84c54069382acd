"""Labelled data: from manifests, folders and tables, and the public music."""
