use prompt_runtime::prompt;

prompt! {
    struct Parcels;
    context: { late: bool } => "{{ if late }}It is late.{{ endif }}",
}

fn main() {
    Parcels.render(&ParcelsContext { late: true });
}
