//! Why a network was not built.

use std::fmt;

use quadrille_base::StopReason;

/// Why [`NetworkBuilder::build`](crate::NetworkBuilder::build) gave no network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetworkError {
    message: String,
    stop_reason: Option<StopReason>,
}

impl NetworkError {
    pub(crate) fn new(message: impl ToString) -> NetworkError {
        NetworkError {
            message: message.to_string(),
            stop_reason: None,
        }
    }

    /// The limit that was reached, if that is the cause and no mistake is.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.stop_reason
    }
}

impl From<StopReason> for NetworkError {
    fn from(reason: StopReason) -> NetworkError {
        NetworkError {
            message: format!("{reason} while compiling the variables"),
            stop_reason: Some(reason),
        }
    }
}

impl fmt::Display for NetworkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for NetworkError {}
