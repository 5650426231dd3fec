//! Reads a few columns of a .NET assembly's metadata tables, as ECMA-335 (II.22 and II.24) lays them
//! out. The tables follow one another with no offsets, so finding one takes the row size of each before it.

use object::LittleEndian;
use object::pe::{IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR, ImageCor20Header};
use object::read::pe::{ImageNtHeaders, PeFile};

const METHOD_DEF: usize = 0x06;
const CUSTOM_ATTRIBUTE: usize = 0x0C;
const ASSEMBLY_REF: usize = 0x23;

/// What a column of a table holds, which decides its width.
#[derive(Clone, Copy)]
enum MetadataColumn {
    /// A constant of this many bytes.
    Fixed(usize),
    /// An offset into the heap of strings.
    Name,
    /// An index into the heap of GUIDs.
    Guid,
    /// An offset into the heap of blobs.
    Blob,
    /// A row of one of some tables, after a tag of this many bits that says which.
    Row(u32, &'static [usize]),
}

use MetadataColumn::{Blob, Fixed, Guid, Name, Row};

const TYPE: MetadataColumn = Row(0, &[0x02]);
const FIELD: MetadataColumn = Row(0, &[0x04]);
const METHOD: MetadataColumn = Row(0, &[0x06]);
const PARAM: MetadataColumn = Row(0, &[0x08]);
const EVENT: MetadataColumn = Row(0, &[0x14]);
const PROPERTY: MetadataColumn = Row(0, &[0x17]);
const TYPE_DEF_OR_REF: MetadataColumn = Row(2, &[0x02, 0x01, 0x1B]);
const METHOD_DEF_OR_REF: MetadataColumn = Row(1, &[0x06, 0x0A]);
#[rustfmt::skip]
const HAS_CUSTOM_ATTRIBUTE: MetadataColumn = Row(5, &[
    0x06, 0x04, 0x01, 0x02, 0x08, 0x09, 0x0A, 0x00, 0x0E, 0x17, 0x14, 0x11, 0x1A, 0x1B, 0x20, 0x23,
    0x26, 0x27, 0x28, 0x2A, 0x2C, 0x2B,
]);

/// The columns of each table up to `AssemblyRef`, by the table's number.
#[rustfmt::skip]
const TABLES: [&[MetadataColumn]; ASSEMBLY_REF + 1] = [
    /* Module */            &[Fixed(2), Name, Guid, Guid, Guid],
    /* TypeRef */           &[Row(2, &[0x00, 0x1A, 0x23, 0x01]), Name, Name],
    /* TypeDef */           &[Fixed(4), Name, Name, TYPE_DEF_OR_REF, FIELD, METHOD],
    /* FieldPtr */          &[FIELD],
    /* Field */             &[Fixed(2), Name, Blob],
    /* MethodPtr */         &[METHOD],
    /* MethodDef */         &[Fixed(6), Fixed(2), Name, Blob, PARAM],
    /* ParamPtr */          &[PARAM],
    /* Param */             &[Fixed(4), Name],
    /* InterfaceImpl */     &[TYPE, TYPE_DEF_OR_REF],
    /* MemberRef */         &[Row(3, &[0x02, 0x01, 0x1A, 0x06, 0x1B]), Name, Blob],
    /* Constant */          &[Fixed(2), Row(2, &[0x04, 0x08, 0x17]), Blob],
    /* CustomAttribute */   &[HAS_CUSTOM_ATTRIBUTE, Row(3, &[0x06, 0x0A]), Blob],
    /* FieldMarshal */      &[Row(1, &[0x04, 0x08]), Blob],
    /* DeclSecurity */      &[Fixed(2), Row(2, &[0x02, 0x06, 0x20]), Blob],
    /* ClassLayout */       &[Fixed(6), TYPE],
    /* FieldLayout */       &[Fixed(4), FIELD],
    /* StandAloneSig */     &[Blob],
    /* EventMap */          &[TYPE, EVENT],
    /* EventPtr */          &[EVENT],
    /* Event */             &[Fixed(2), Name, TYPE_DEF_OR_REF],
    /* PropertyMap */       &[TYPE, PROPERTY],
    /* PropertyPtr */       &[PROPERTY],
    /* Property */          &[Fixed(2), Name, Blob],
    /* MethodSemantics */   &[Fixed(2), METHOD, Row(1, &[0x14, 0x17])],
    /* MethodImpl */        &[TYPE, METHOD_DEF_OR_REF, METHOD_DEF_OR_REF],
    /* ModuleRef */         &[Name],
    /* TypeSpec */          &[Blob],
    /* ImplMap */           &[Fixed(2), Row(1, &[0x04, 0x06]), Name, Row(0, &[0x1A])],
    /* FieldRVA */          &[Fixed(4), FIELD],
    /* EncLog */            &[Fixed(8)],
    /* EncMap */            &[Fixed(4)],
    /* Assembly */          &[Fixed(16), Blob, Name, Name],
    /* AssemblyProcessor */ &[Fixed(4)],
    /* AssemblyOS */        &[Fixed(12)],
    /* AssemblyRef */       &[Fixed(12), Blob, Name, Name, Blob],
];

/// A method that an assembly defines.
pub struct MethodDefinition<'a> {
    pub name: &'a [u8],
    pub is_public: bool,
    pub is_abstract: bool,
    /// Its calling convention, its count of parameters, its result's type and theirs (II.23.2.1).
    pub signature: &'a [u8],
}

/// An assembly's tables and heaps. Wherever this module returns `None`, the file is damaged.
pub struct AssemblyMetadata<'a> {
    pub has_entry_point: bool,
    strings: &'a [u8],
    blobs: &'a [u8],
    /// Bits 0, 1 and 2 say that offsets into the strings, GUIDs and blobs take four bytes.
    heap_sizes: u8,
    row_counts: [usize; 64],
    /// The rows of all tables.
    rows: &'a [u8],
}

/// Takes `length` bytes off the front, and reads them as a little-endian number.
fn take_number(bytes: &mut &[u8], length: usize) -> Option<usize> {
    let digits = bytes.split_off(..length)?.iter().rev();
    Some(digits.fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

/// Takes a blob or an attribute's string off the front. Its length comes first, in 1, 2 or 4 bytes.
pub fn take_counted<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let first = *bytes.split_off_first()?;
    let (high_bits, more) = match first {
        0x00..0x80 => (first, 0),
        0x80..0xC0 => (first & 0x3F, 1),
        _ => (first & 0x1F, 3),
    };
    let digits = bytes.split_off(..more)?.iter();
    let length = digits.fold(usize::from(high_bits), |length, &byte| {
        length << 8 | usize::from(byte)
    });
    bytes.split_off(..length)
}

fn up_to_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// The stream of this name, such as `#Strings`, below the metadata's root (II.24.2.1).
fn stream<'a>(root: &'a [u8], wanted: &[u8]) -> Option<&'a [u8]> {
    let mut rest = root.strip_prefix(b"BSJB")?.get(8..)?;
    let version_length = take_number(&mut rest, 4)?;
    rest = rest.get(version_length..)?.get(2..)?;
    for _ in 0..take_number(&mut rest, 2)? {
        let offset = take_number(&mut rest, 4)?;
        let size = take_number(&mut rest, 4)?;
        let name = up_to_nul(rest);
        if name == wanted {
            return root.get(offset..)?.get(..size);
        }
        rest = rest.get((name.len() + 1).next_multiple_of(4)..)?;
    }
    None
}

impl<'a> AssemblyMetadata<'a> {
    pub fn of<Headers: ImageNtHeaders>(file: &PeFile<'a, Headers>) -> Option<Self> {
        let sections = file.section_table();
        let directory = file.data_directory(IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR)?;
        let header = directory.data(file.data(), &sections).ok()?;
        let (header, _) = object::from_bytes::<ImageCor20Header>(header).ok()?;
        let root = header.meta_data.data(file.data(), &sections).ok()?;

        let tables = stream(root, b"#~")?;
        let mut rest = tables.get(8..)?;
        let present = u64::from_le_bytes(*rest.first_chunk()?);
        rest = rest.get(16..)?;
        let mut row_counts = [0; 64];
        for (table, count) in row_counts.iter_mut().enumerate() {
            if present >> table & 1 == 1 {
                *count = take_number(&mut rest, 4)?;
            }
        }
        Some(Self {
            has_entry_point: header.entry_point_token_or_rva.get(LittleEndian) != 0,
            strings: stream(root, b"#Strings")?,
            blobs: stream(root, b"#Blob")?,
            heap_sizes: tables[6],
            row_counts,
            rows: rest,
        })
    }

    fn width(&self, column: MetadataColumn) -> usize {
        let is_wide = match column {
            Fixed(bytes) => return bytes,
            Name => self.heap_sizes & 1 != 0,
            Guid => self.heap_sizes & 2 != 0,
            Blob => self.heap_sizes & 4 != 0,
            Row(tag_bits, tables) => tables
                .iter()
                .any(|&table| self.row_counts[table] >= 1 << (16 - tag_bits)),
        };
        if is_wide { 4 } else { 2 }
    }

    fn total_width(&self, columns: &[MetadataColumn]) -> usize {
        columns.iter().map(|&column| self.width(column)).sum()
    }

    /// The values in one column of a table.
    fn column(&self, table: usize, index: usize) -> Option<Vec<usize>> {
        let size =
            |table: usize| self.row_counts[table].checked_mul(self.total_width(TABLES[table]));
        let mut rest = self.rows;
        for earlier in 0..table {
            rest = rest.get(size(earlier)?..)?;
        }
        let columns = TABLES[table];
        let offset = self.total_width(&columns[..index]);
        let rows = rest.get(..size(table)?)?.chunks(self.total_width(columns));
        rows.map(|row| take_number(&mut &row[offset..], self.width(columns[index])))
            .collect()
    }

    fn names(&self, table: usize, index: usize) -> Option<Vec<&'a [u8]>> {
        let offsets = self.column(table, index)?.into_iter();
        // No name that matters is longer, and a damaged heap may hold no NUL at all.
        let name = |rest: &'a [u8]| up_to_nul(&rest[..rest.len().min(256)]);
        offsets
            .map(|offset| self.strings.get(offset..).map(name))
            .collect()
    }

    fn blobs(&self, table: usize, index: usize) -> Option<Vec<&'a [u8]>> {
        let offsets = self.column(table, index)?.into_iter();
        offsets
            .map(|offset| take_counted(&mut self.blobs.get(offset..)?))
            .collect()
    }

    pub fn methods(&self) -> Option<Vec<MethodDefinition<'a>>> {
        const ACCESS_MASK: usize = 7;
        const PUBLIC: usize = 6;
        const ABSTRACT: usize = 0x400;
        let flags = self.column(METHOD_DEF, 1)?.into_iter();
        let rows = flags
            .zip(self.names(METHOD_DEF, 2)?)
            .zip(self.blobs(METHOD_DEF, 3)?);
        let methods = rows.map(|((flags, name), signature)| MethodDefinition {
            name,
            is_public: flags & ACCESS_MASK == PUBLIC,
            is_abstract: flags & ABSTRACT != 0,
            signature,
        });
        Some(methods.collect())
    }

    /// The encoded arguments of each attribute that is used (II.23.3).
    pub fn attribute_arguments(&self) -> Option<Vec<&'a [u8]>> {
        self.blobs(CUSTOM_ATTRIBUTE, 2)
    }

    /// The names of the assemblies that this one uses.
    pub fn references(&self) -> Option<Vec<&'a [u8]>> {
        self.names(ASSEMBLY_REF, 2)
    }
}
