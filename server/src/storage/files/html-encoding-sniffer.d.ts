// `@types/html-encoding-sniffer` describes version 3, which has no `xml` option.
declare module 'html-encoding-sniffer' {
  export default function sniffEncoding<Default extends string | null>(
    bytes: Uint8Array,
    options: { xml: boolean; transportLayerEncodingLabel?: string; defaultEncoding: Default },
  ): string | Default;
}
