//! The bytes that stand for text on the wire.

use std::borrow::Cow;
use std::fmt;

use encoding_rs::{EncoderResult, Encoding};

/// How a client writes text. The original client uses the ANSI code page of the player's Windows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CodePage {
    /// What Windows calls it.
    number: u16,
    encoding: &'static Encoding,
}

impl CodePage {
    /// Western Europe and the Americas. This is the default.
    pub const WINDOWS_1252: CodePage = CodePage::new(1252, encoding_rs::WINDOWS_1252);
    /// What MuMain always uses.
    pub const UTF_8: CodePage = CodePage::new(65001, encoding_rs::UTF_8);

    /// Every ANSI code page that Windows has. All of them write ASCII as ASCII, and none has a zero inside a character.
    pub const ALL: [CodePage; 15] = [
        CodePage::new(874, encoding_rs::WINDOWS_874),
        CodePage::new(932, encoding_rs::SHIFT_JIS),
        CodePage::new(936, encoding_rs::GBK),
        CodePage::new(949, encoding_rs::EUC_KR),
        CodePage::new(950, encoding_rs::BIG5),
        CodePage::new(1250, encoding_rs::WINDOWS_1250),
        CodePage::new(1251, encoding_rs::WINDOWS_1251),
        CodePage::WINDOWS_1252,
        CodePage::new(1253, encoding_rs::WINDOWS_1253),
        CodePage::new(1254, encoding_rs::WINDOWS_1254),
        CodePage::new(1255, encoding_rs::WINDOWS_1255),
        CodePage::new(1256, encoding_rs::WINDOWS_1256),
        CodePage::new(1257, encoding_rs::WINDOWS_1257),
        CodePage::new(1258, encoding_rs::WINDOWS_1258),
        CodePage::UTF_8,
    ];

    const fn new(number: u16, encoding: &'static Encoding) -> CodePage {
        CodePage { number, encoding }
    }

    /// Finds a page by its number (`1251`, `cp1251`, `windows-1251`) or by a name that browsers know (`gbk`).
    pub fn named(name: &str) -> Option<CodePage> {
        let name = name.to_ascii_lowercase();
        let number = name.trim_start_matches("windows-").trim_start_matches("cp").parse().ok();
        let encoding = Encoding::for_label(name.as_bytes());
        CodePage::ALL.into_iter().find(|page| Some(page.number) == number || Some(page.encoding) == encoding)
    }

    /// Bytes that mean nothing in this page become U+FFFD.
    pub(crate) fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        self.encoding.decode_without_bom_handling(bytes).0
    }

    /// As many whole characters as fit into `limit` bytes. One that the page lacks is spelled in ASCII.
    pub(crate) fn encode(self, text: &str, limit: usize) -> Cow<'_, [u8]> {
        self.encode_start(text, limit).0
    }

    /// The same, and the rest of the text, which did not fit.
    pub(crate) fn encode_start(self, text: &str, limit: usize) -> (Cow<'_, [u8]>, &str) {
        if self == CodePage::UTF_8 || text.is_ascii() {
            let (start, rest) = text.split_at(text.floor_char_boundary(limit));
            return (start.as_bytes().into(), rest);
        }
        let mut encoder = self.encoding.new_encoder();
        let mut bytes = Vec::new();
        for (at, character) in text.char_indices() {
            let mut utf8 = [0; 4];
            let mut encoded = [0; 8];
            let (result, _, length) = encoder.encode_from_utf8_without_replacement(
                character.encode_utf8(&mut utf8),
                &mut encoded,
                false,
            );
            let piece = match result {
                EncoderResult::InputEmpty => &encoded[..length],
                _ => in_ascii(character).as_bytes(),
            };
            if bytes.len() + piece.len() > limit {
                return (bytes.into(), &text[at..]);
            }
            bytes.extend_from_slice(piece);
        }
        (bytes.into(), "")
    }
}

/// Something readable in place of a character: `c` for `ç`, `Zh` for `Ж`.
fn in_ascii(character: char) -> &'static str {
    match character {
        // Card players write the ace of spades as "As".
        '♠' => "s",
        '♥' => "h",
        '♦' => "d",
        '♣' => "c",
        _ => deunicode::deunicode_char(character)
            .filter(|spelling| !spelling.contains(char::is_control))
            .unwrap_or("?"),
    }
}

impl Default for CodePage {
    fn default() -> CodePage {
        CodePage::WINDOWS_1252
    }
}

impl fmt::Display for CodePage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.encoding.name().to_ascii_lowercase())
    }
}
