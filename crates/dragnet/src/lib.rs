//! Chains of contacts in logs of calls and texts.
