//! How judging tells the user what is going on, without printing anything itself.

pub trait Listener: Sync {
    fn note(&self, message: &str);

    fn warn(&self, message: &str);

    /// For what goes wrong without ending the command.
    fn error(&self, message: &str);

    /// Shown until it is dropped.
    fn waiting(&self, label: &str) -> Box<dyn Progress>;

    /// Counts cases, towards `total` if that is known. Shown until it is dropped.
    fn counting(&self, label: &str, total: Option<u64>) -> Box<dyn Progress>;
}

pub trait Progress: Sync {
    fn advance(&self);

    fn set_message(&self, message: String);
}
