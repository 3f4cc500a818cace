//! A local page that shows the consistency levels at work.
