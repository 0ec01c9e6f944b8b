//! A column of texts.

/// Many short texts in one piece of memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Names {
    text: String,
    ends: Vec<usize>,
}

impl Names {
    pub(crate) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn contains(&self, letter: char) -> bool {
        memchr::memmem::find(self.text.as_bytes(), letter.encode_utf8(&mut [0; 4]).as_bytes()).is_some()
    }

    /// An empty column stays so.
    pub(crate) fn picked(&self, rows: &[u32]) -> Self {
        rows.iter().filter(|_| !self.is_empty()).map(|&row| self.get(row as usize)).collect()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }

    /// Empty for a body that has none.
    pub(crate) fn get(&self, row: usize) -> &str {
        let start = |row: usize| row.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.ends.get(row).map_or("", |&end| &self.text[start(row)..end])
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.ends.len()).map(|row| self.get(row))
    }

    pub(crate) fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.ends.push(self.text.len());
    }

    pub(crate) fn append(&mut self, more: &Self) {
        self.ends.extend(more.ends.iter().map(|end| self.text.len() + end));
        self.text.push_str(&more.text);
    }
}

impl<T: AsRef<str>> FromIterator<T> for Names {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        let mut all = Self::default();
        names.into_iter().for_each(|name| all.push(name.as_ref()));
        all
    }
}
