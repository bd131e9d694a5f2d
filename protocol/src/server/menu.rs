//! MuMain's command window, a menu that the server fills.

use bytes::BytesMut;

use crate::CodePage;
use crate::wire::{C2, Writer};

/// A click sends `command` as chat, followed by what was entered in the boxes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MenuEntry {
    pub command: String,
    pub name: String,
    pub description: String,
    pub boxes: Vec<MenuBox>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MenuBox {
    pub name: String,
    pub required: bool,
    pub is_number: bool,
    /// Empty if anything may be typed.
    pub choices: Vec<String>,
}

impl MenuEntry {
    /// In bytes.
    pub const LONGEST_COMMAND: usize = 32;
}

pub(super) fn encode(entries: &[MenuEntry], code_page: CodePage, out: &mut BytesMut) {
    const LONGEST_CHOICES: usize = 48;
    let field = |packet: &mut Writer, text: &str, size: usize| {
        let text = code_page.encode(text, size);
        packet.push(&text).push(&vec![0; size - text.len()]);
    };
    let entries = &entries[..entries.len().min(u8::MAX.into())];
    for (index, entry) in entries.iter().enumerate() {
        let head = [0xF5, 0x01, index as u8, entries.len() as u8, 0, entry.boxes.len() as u8];
        let mut packet = Writer::new(out, C2, &head);
        field(&mut packet, &entry.command, MenuEntry::LONGEST_COMMAND);
        field(&mut packet, &entry.name, 48);
        field(&mut packet, &entry.description, 256);
        for input in &entry.boxes {
            packet.push(&[input.required.into(), input.is_number.into()]);
            field(&mut packet, &input.name, 32);
            // With a short name the client would send `name=value`.
            field(&mut packet, "", 20);
            // A list that was cut short would keep the rest from being typed.
            let choices = Some(input.choices.join("|")).filter(|choices| choices.len() <= LONGEST_CHOICES);
            field(&mut packet, &choices.unwrap_or_default(), LONGEST_CHOICES);
        }
    }
}
