// Small files in the corpora's formats, written for these tests.

export const RS3 = `<rst>
  <header><relations>
    <rel name="causal-cause" type="rst"/><rel name="joint-list" type="multinuc"/>
  </relations></header>
  <body>
    <segment id="1" parent="4" relname="span">We stayed at home</segment>
    <segment id="2" parent="1" relname="causal-cause">because it was raining .</segment>
    <segment id="3" parent="5" relname="joint-list">The café &amp; bar were closed .</segment>
    <group id="4" type="span" parent="5" relname="joint-list"/>
    <group id="5" type="multinuc"/>
  </body>
</rst>
`;

/** The tree of `RS3`. */
export const DIS = `( Root (span 1 3)
  ( Nucleus (span 1 2) (rel2par joint-list)
    ( Nucleus (leaf 1) (rel2par span) (text _!We stayed at home_!) )
    ( Satellite (leaf 2) (rel2par causal-cause) (text _!because it was raining ._!) )
  )
  ( Nucleus (leaf 3) (rel2par joint-list) (text _!The café & bar were closed ._!) )
)
`;

/** The tree of `RS3`. */
export const RSD = `1\tWe stayed at home\t0\t_\t_\t_\t0\tROOT\t_\t_
2\tbecause it was raining .\t0\t_\t_\t_\t1\tcausal-cause_r\t_\t_
3\tThe café & bar were closed .\t1\t_\t_\t_\t1\tjoint-list_m\t_\t_
`;

export const DATT_RAW =
  'Evde kaldık, çünkü yağmur yağıyordu. Sonra güneş birden çıktı. Öğleden sonra dışarıdaki ağaçların altı ısındı.';

export const DATT = `<?xml version="1.0" encoding="UTF-8"?>
<Document>
  <Relation note="" sense="Contingency: Cause: reason" type="EXPLICIT">
    <Conn><Span><Text>çünkü</Text><BeginOffset>13</BeginOffset><EndOffset>18</EndOffset></Span></Conn>
    <Mod/>
    <Arg1><Span><Text>Evde kaldık</Text><BeginOffset>0</BeginOffset><EndOffset>11</EndOffset></Span></Arg1>
    <Arg2><Span><Text>yağmur yağıyordu</Text><BeginOffset>19</BeginOffset><EndOffset>35</EndOffset></Span></Arg2>
  </Relation>
  <Relation note="ama" sense="Temporal: Asynchronous; Comparison: Contrast" type="IMPLICIT">
    <Conn><Span><Text>Sonra</Text><BeginOffset>37</BeginOffset><EndOffset>42</EndOffset></Span></Conn>
    <Arg1><Span><Text>yağmur yağıyordu</Text><BeginOffset>19</BeginOffset><EndOffset>35</EndOffset></Span></Arg1>
    <Arg2>
      <Span><Text>Sonra güneş</Text><BeginOffset>37</BeginOffset><EndOffset>48</EndOffset></Span>
      <Span><Text>çıktı</Text><BeginOffset>56</BeginOffset><EndOffset>61</EndOffset></Span>
    </Arg2>
  </Relation>
</Document>
`;

export const PDTB_RAW = 'We stayed at home because it was raining . The café & bar were closed .';

export function createPipeRow(columns: Record<number, string>): string {
  return `${Array.from({ length: 34 }, (_, index) => columns[index] ?? '').join('|')}\n`;
}

export const PDTB_PIPE =
  createPipeRow({
    0: 'Explicit',
    1: '18..25',
    7: 'because',
    8: 'Contingency.Cause.Reason',
    14: '0..17',
    20: '26..42',
  }) + createPipeRow({ 0: 'EntRel', 14: '0..42', 20: '43..71' });

/** Creates a token file. Each word has its last column after a slash, as in `We/Seg=B-seg`. */
export function createTokenFile(words: string, name = 'note'): string {
  const rows = words.split(' ').map((word, index) => {
    const [form, misc = '_'] = word.split('/');
    return `${index + 1}\t${form}${'\t_'.repeat(7)}\t${misc}\n`;
  });
  return `# newdoc id = ${name}\n${rows.join('')}\n`;
}

const RELS_HEADER =
  'doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks unit1_sent unit2_sent dir rel_type orig_label label';

/** Creates a `.rels` file in which each row splits one sentence into two arguments. */
export function createRelsFile(...rows: [left: string, right: string, dir: string, label: string][]): string {
  const lines = rows.map(([left, right, dir, label]) => {
    const sentence = `${left} ${right}`;
    const [leftLength, length] = [left.split(' ').length, sentence.split(' ').length];
    const argumentCells = [
      `1-${leftLength}`,
      `${leftLength + 1}-${length}`,
      left,
      right,
      left,
      right,
      `1-${length}`,
      `1-${length}`,
    ];
    return ['note', ...argumentCells, sentence, sentence, dir, label, label, label].join('\t');
  });
  return [RELS_HEADER.replaceAll(' ', '\t'), ...lines, ''].join('\n');
}

/** Removes the columns that DISRPT added after 2023: `u1_raw`, `u2_raw` and `rel_type`. */
export function convertRelsTo2023(content: string): string {
  return content.replace(/.+/g, (row) => row.split('\t').toSpliced(12, 1).toSpliced(5, 2).join('\t'));
}
