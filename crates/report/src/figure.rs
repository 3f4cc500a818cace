//! A number, and how far it can be trusted.

/// How a figure stands to the one that a reader wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quality {
    Exact,
    /// A run was stopped, and counts with what it had reached.
    AtLeast,
    /// A run has no such number, so this is over fewer instances than its neighbours.
    Partial,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub value: f64,
    pub quality: Quality,
}

impl Figure {
    pub fn exact(value: f64) -> Self {
        Self { value, quality: Quality::Exact }
    }

    pub fn at_least(value: f64) -> Self {
        Self { value, quality: Quality::AtLeast }
    }

    pub fn is_exact(self) -> bool {
        self.quality == Quality::Exact
    }

    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { value: change(self.value), ..self }
    }

    /// The mean of those that are known, which is as good as the worst of them.
    pub fn mean(figures: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let (mut sum, mut count, mut quality) = (0.0, 0.0, Quality::Exact);
        for figure in figures {
            quality = quality.max(figure.map_or(Quality::Partial, |figure| figure.quality));
            if let Some(figure) = figure {
                (sum, count) = (sum + figure.value, count + 1.0);
            }
        }
        (count > 0.0).then(|| Self { value: sum / count, quality })
    }

    /// The value with the mark of its quality.
    pub fn text(self, show: impl Fn(f64) -> String) -> String {
        match self.quality {
            Quality::Exact => show(self.value),
            Quality::AtLeast => format!("≥{}", show(self.value)),
            Quality::Partial => format!("({})", show(self.value)),
        }
    }
}
