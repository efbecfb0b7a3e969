//! Serde for a struct of named fields. Its derive macros would add a sixth to the time that the
//! engine takes to build, and cannot leave a field out of a format that has no field names.

use std::fmt;

use serde_core::de::{self, DeserializeSeed, Deserializer, Visitor};

/// Reads the name of a field, as one of these.
pub(super) struct Name(pub &'static [&'static str]);

impl<'de> DeserializeSeed<'de> for Name {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Name {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        let known = self.0.iter().copied().find(|&known| known == name);
        known.ok_or_else(|| E::unknown_field(name, self.0))
    }

    fn visit_u64<E: de::Error>(self, place: u64) -> Result<Self::Value, E> {
        let known = self.0.get(place as usize).copied();
        known.ok_or_else(|| E::unknown_field(&place.to_string(), self.0))
    }
}

/// Declares the struct. A field with `where` is stored only if that holds of the fields before it.
/// Unknown and repeated fields are refused, and so are missing ones that are no `Option`.
macro_rules! record {
    ($what:literal, struct $name:ident {
        $($(#[$doc:meta])* $field:ident: $kind:ty $(where $test:expr)?,)*
    }) => {
        struct $name {
            $($(#[$doc])* $field: $kind,)*
        }

        const _: () = {
            use serde_core::de::value::UnitDeserializer;
            use serde_core::de::{Error, MapAccess, SeqAccess, Visitor};
            use serde_core::ser::SerializeStruct;

            const NAMES: &[&str] = &[$(stringify!($field)),*];

            impl Serialize for $name {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let $name { $($field),* } = self;
                    let length = 0 $(+ usize::from(true $(&& $test)?))*;
                    let mut fields = serializer.serialize_struct(stringify!($name), length)?;
                    $(if true $(&& $test)? {
                        fields.serialize_field(stringify!($field), $field)?;
                    })*
                    fields.end()
                }
            }

            struct Fields;

            impl<'de> Visitor<'de> for Fields {
                type Value = $name;

                fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    f.write_str($what)
                }

                fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<$name, A::Error> {
                    $(let $field = if true $(&& $test)? { seq.next_element()? } else { None };
                    let $field: $kind = record!(@whole $field);)*
                    Ok($name { $($field),* })
                }

                fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<$name, A::Error> {
                    $(let mut $field = None;)*
                    while let Some(name) = map.next_key_seed(super::record::Name(NAMES))? {
                        $(if name == stringify!($field) && $field.replace(map.next_value()?).is_some() {
                            return Err(Error::duplicate_field(name));
                        })*
                    }
                    Ok($name { $($field: record!(@whole $field)),* })
                }
            }

            impl<'de> Deserialize<'de> for $name {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<$name, D::Error> {
                    deserializer.deserialize_struct(stringify!($name), NAMES, Fields)
                }
            }
        };
    };
    (@whole $field:ident) => {
        match $field {
            Some(value) => value,
            None => Deserialize::deserialize(UnitDeserializer::<A::Error>::new())
                .map_err(|_| A::Error::missing_field(stringify!($field)))?,
        }
    };
}

pub(super) use record;
