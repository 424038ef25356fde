"""Turns a folder of medical pages into corpus documents. Start at `importer.import_documents`."""
