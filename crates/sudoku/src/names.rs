//! The names that users give to the variants of an enum.

/// A name that is none of the choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} is not one of {}", choices.join(", "))]
pub struct UnknownName {
    /// What was asked for.
    pub name: String,
    /// What could have been.
    pub choices: Vec<&'static str>,
}

/// Gives an enum `ALL`, `name`, `Display` and `FromStr`.
macro_rules! named {
    ($type:ty { $($variant:ident = $name:literal),+ }) => {
        impl $type {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name on the command line.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::UnknownName;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|choice| choice.name().eq_ignore_ascii_case(name));
                let unknown = || $crate::UnknownName { name: name.into(), choices: vec![$($name),+] };
                found.copied().ok_or_else(unknown)
            }
        }
    };
}

pub(crate) use named;
