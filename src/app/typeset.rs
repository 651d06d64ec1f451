//! Typesets our own formulas as HTML, which needs no font or script from elsewhere.
//!
//! The notation is a little of TeX's: `x^2`, `x_{k+1}`, `\frac{a}{b}`, `\sqrt{a}`, `\text{words}`, and for a
//! formula beside its numbers `\faint{a}\worked{b}`.

use std::iter::Peekable;
use std::str::Chars;

type Source<'a> = Peekable<Chars<'a>>;

pub fn typeset(formula: &str) -> String {
    group(&mut formula.chars().peekable())
}

fn group(source: &mut Source) -> String {
    let mut html = String::new();
    while source.next_if_eq(&'}').is_none() && source.peek().is_some() {
        html += &atom(source, true);
    }
    html
}

fn word(source: &mut Source) -> String {
    std::iter::from_fn(|| source.next_if(char::is_ascii_alphabetic)).collect()
}

/// Several letters in a row are a name such as `log`, but only a `whole` word takes more than one.
fn atom(source: &mut Source, whole: bool) -> String {
    match source.next().unwrap_or(' ') {
        '{' => group(source),
        '^' => format!("<sup>{}</sup>", atom(source, false)),
        '_' => format!("<sub>{}</sub>", atom(source, false)),
        '<' => "&lt;".into(),
        '\\' => match word(source).as_str() {
            "frac" => {
                let (above, below) = (atom(source, false), atom(source, false));
                format!(r#"<span class="fraction"><span>{above}</span><span>{below}</span></span>"#)
            }
            class @ ("faint" | "worked") => {
                format!(r#"<span class="{class}">{}</span>"#, atom(source, false))
            }
            "sqrt" => format!(
                r#"<span class="root"><span>{}</span></span>"#,
                atom(source, false)
            ),
            _ => format!(
                "<small>{}</small>",
                source.skip(1).take_while(|&c| c != '}').collect::<String>()
            ),
        },
        first
            if whole
                && first.is_ascii_alphabetic()
                && source.peek().is_some_and(char::is_ascii_alphabetic) =>
        {
            format!("{first}{}", word(source))
        }
        letter @ ('a'..='z' | 'A'..='Z' | 'α'..='ω') => format!("<i>{letter}</i>"),
        other => other.into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn letters_slant_and_names_do_not() {
        assert_eq!(
            super::typeset("log x^{2} \\text{if a}"),
            "log <i>x</i><sup>2</sup> <small>if a</small>"
        );
    }
}
