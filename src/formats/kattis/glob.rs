//! The patterns of `submissions.yaml`: `*` within a name, and `{a,b}`.

use anyhow::{Result, ensure};

const MAX_ALTERNATIVES: usize = 4096;

pub struct Glob(Vec<String>);

impl Glob {
    pub fn new(pattern: &str) -> Result<Self> {
        let is_plain = !pattern.contains("**") && !pattern.contains('[');
        ensure!(is_plain, "the pattern {pattern} uses ** or [], which the format does not have");
        let (mut waiting, mut done) = (vec![pattern.trim_end_matches('/').to_owned()], Vec::new());
        while let Some(next) = waiting.pop() {
            let innermost =
                next.split_once('}').and_then(|(start, end)| Some((start.rsplit_once('{')?, end)));
            match innermost {
                Some(((start, choices), end)) => {
                    waiting
                        .extend(choices.split(',').map(|choice| format!("{start}{choice}{end}")));
                }
                None => done.push(next),
            }
            ensure!(
                done.len() <= MAX_ALTERNATIVES,
                "the pattern {pattern} has over {MAX_ALTERNATIVES} alternatives"
            );
        }
        Ok(Self(done))
    }

    /// Whether it matches `path`, or a folder that holds it.
    pub fn covers(&self, path: &str) -> bool {
        self.0.iter().any(|pattern| {
            let mut names = path.split('/');
            pattern.split('/').all(|part| names.next().is_some_and(|name| matches(part, name)))
        })
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    inner
        .and_then(|inner| {
            middle.split('*').try_fold(inner, |inner, part| Some(inner.split_once(part)?.1))
        })
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stays_within_a_name_and_a_folder_covers_its_files() {
        let covers = |pattern, path| Glob::new(pattern).unwrap().covers(path);
        assert!(covers("secret", "secret/a/1") && covers("secret/*-hard", "secret/03-hard"));
        assert!(covers("*/{a,b{1,2}}.*", "accepted/b2.py") && covers("a*b*c", "abc"));
        assert!(!covers("*.py", "accepted/a.py") && !covers("secret/a", "secret/ab"));
        assert!(!covers("secret/a/1", "secret/a") && !covers("ab*bc", "abc"));
    }
}
