//! The relsieve library: pick a consistency level, then propagate, solve or explain.
