// Synthetic .lens corpora with a small vocabulary, in which the connective determines the label.
const ENGLISH = {
  subjects: ['Ann', 'The baker', 'My uncle', 'The mayor', 'Our guest', 'The pilot', 'His sister'],
  predicates: ['left early', 'sang a song', 'sold the house', 'won the race', 'missed the train'],
  connectives: ['because', 'although'],
};
const GERMAN = {
  subjects: [
    'Die Nachbarin',
    'Der Bäcker',
    'Mein Onkel',
    'Die Ärztin',
    'Unser Gast',
    'Das Mädchen',
    'Ihre Schwester',
  ],
  predicates: ['nicht schläft', 'ein Lied singt', 'das Haus verkauft', 'sich sehr freut', 'den Zug verpasst'],
  connectives: ['weil', 'obwohl'],
};

/** Maps file paths to their content. `labels` holds the label for each of the two connectives. */
export function createToyCorpus(
  language: 'en' | 'de',
  labels: readonly [string, string],
  count = 12,
): Record<string, string> {
  const { subjects, predicates, connectives } = language === 'en' ? ENGLISH : GERMAN;
  const createClause = (seed: number) =>
    `${subjects[seed % subjects.length]} ${predicates[seed % predicates.length]}`;
  const documents = Array.from({ length: count }, (_, documentIndex) => {
    const lines = [0, 1, 2, 3].flatMap((sentenceIndex) => {
      const seed = 4 * documentIndex + sentenceIndex;
      const subordinateClause = createClause(3 * seed + 1).replace(/^(?!Ann)./, (initial) =>
        initial.toLowerCase(),
      );
      return [
        `= ${createClause(seed)},${sentenceIndex > 0 ? ' | 2 NN joint-list' : ''}`,
        `= ${connectives[seed % 2]} ${subordinateClause}. | 1 ${labels[seed % 2]}`,
      ];
    });
    return [`corpus/${documentIndex}.lens`, [`# language: ${language}`, ...lines, ''].join('\n')];
  });
  return Object.fromEntries(documents) as Record<string, string>;
}

/** An unlabelled English document, unique to `index`, with two connectives that `createToyCorpus` does not use. */
export function createToyText(index: number): string {
  const { subjects, predicates } = ENGLISH;
  const sentences = ['since', 'though', 'since', 'though'].map((connective, sentenceIndex) => {
    const seed = 5 * index + sentenceIndex;
    const subordinateClause = `the driver of bus ${index} ${predicates[(seed + index) % predicates.length]}`;
    return `${subjects[seed % subjects.length]} ${predicates[seed % predicates.length]}, ${connective} ${subordinateClause}.`;
  });
  return sentences.join(' ');
}

export function createToyTexts(count: number, firstIndex = 0): Record<string, string> {
  return Object.fromEntries(
    Array.from({ length: count }, (_, offset) => [
      `text/${firstIndex + offset}.txt`,
      createToyText(firstIndex + offset),
    ]),
  );
}
