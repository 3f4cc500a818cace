//! The model's own meaning: domains, rules, operators and their bounds, posting and checking.

mod expressions;
mod posting;
mod rules;
