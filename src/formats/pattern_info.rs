//! A pattern file's name and comments.

/// Comments beyond this many bytes are left out.
const MAX_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PatternInfo {
    pub name: Option<String>,
    /// Each line ends with a line feed.
    pub comments: String,
}

impl PatternInfo {
    pub fn is_empty(&self) -> bool {
        self.name.is_none() && self.comments.trim().is_empty()
    }

    /// Returns the pattern's name, worded for the start of a sentence.
    pub fn title(&self) -> String {
        self.name.as_ref().map_or("This pattern".into(), |name| format!("“{name}”"))
    }

    pub(super) fn name_it(&mut self, name: &str) {
        self.name =
            self.name.take().or(Some(super::excerpt(name.trim())).filter(|it| !it.is_empty()));
    }

    pub(super) fn add(&mut self, line: &str) {
        let line = line.strip_prefix(' ').unwrap_or(line).trim_end();
        if let Some(room) = MAX_BYTES.checked_sub(self.comments.len()) {
            self.comments
                .extend(line.chars().take(room).map(|c| if c.is_control() { ' ' } else { c }));
            self.comments.push('\n');
        }
    }

    /// Takes what follows a `#`: a name, a comment, a description or an author.
    pub(super) fn add_tagged(&mut self, comment: &str) {
        match comment.split_at_checked(1) {
            Some(("N", name)) => self.name_it(name),
            Some(("C" | "c" | "D" | "O" | " ", line)) => self.add(line),
            _ => {}
        }
    }
}
