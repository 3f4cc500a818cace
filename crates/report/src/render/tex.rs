//! What every LaTeX file needs.

/// Opens a file that compiles alone or inside a document. `\relsieveend` closes it.
///
/// LaTeX makes `\@nodocument` a `\relax` at `\begin{document}`, which tells the two uses apart.
pub const OPENING: &str = r"% Compile this file alone, or \input it in a document that loads booktabs.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\relsieveend{}
\else
  \documentclass{article}
  \usepackage{booktabs,graphicx}
  \addtolength{\textwidth}{4cm}\addtolength{\oddsidemargin}{-2cm}
  \def\relsieveend{\end{document}}
  \begin{document}
\fi
";

/// Text that pdflatex sets as it stands, with no package and in its default font encoding.
pub fn escape(text: &str) -> String {
    const ACCENTED: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ";
    const SYMBOLS: [(char, &str); 4] = [('µ', "mu"), ('ψ', "psi"), ('≥', "geq"), ('×', "times")];
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '#' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // The typewriter font has these at their ASCII codes.
            '\\' | '^' | '~' | '"' | '$' => escaped += &format!("\\texttt{{\\char{}}}", c as u32),
            '<' | '>' | '|' => escaped.extend(['$', c, '$']),
            // These would join their neighbours in ligatures, or pass for an optional argument.
            '*' if !escaped.is_empty() => escaped.push(c),
            '`' | '[' | '*' => escaped.extend(['{', '}', c]),
            '-' | '\'' if escaped.ends_with(c) => escaped.extend(['{', '}', c]),
            _ if let Some((_, name)) = SYMBOLS.iter().find(|&&(symbol, _)| symbol == c) => {
                escaped += &format!("$\\{name}$");
            }
            ' '..='~' => escaped.push(c),
            _ if ACCENTED.contains(c) => escaped.push(c),
            _ => escaped += &format!("(U+{:04X})", c as u32),
        }
    }
    escaped
}

/// As [`escape`], with the `x` of `2.3x faster` as a sign of multiplication.
pub(super) fn escape_verdicts(text: &str) -> String {
    escape(&["faster", "slower"].iter().fold(text.to_owned(), |text, word| {
        text.replace(&format!("x {word}"), &format!("× {word}"))
    }))
}
