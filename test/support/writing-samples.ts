/** A paragraph in which every sentence shares words with its neighbours. */
export const BAKERY_SENTENCES = [
  'The bakery opens at six, when the first bread leaves the oven.',
  'The baker mixes the dough for that bread the evening before.',
  'The dough rises overnight in a cool room behind the oven.',
  'In the morning the baker shapes the dough into loaves.',
  'The loaves go into the oven in batches of forty.',
  'Each batch of loaves bakes for half an hour.',
  'Customers queue outside the bakery while the last batch cools.',
  'Most customers buy two loaves and some rolls.',
  'By noon the bakery has sold the loaves and the rolls.',
  'The baker then cleans the oven and closes the bakery.',
];

export const STRAY_SENTENCE =
  'Astronomers in Chile have photographed a distant comet whose frozen tail stretches beyond the orbit of Neptune, using a telescope built for tracking faint asteroids.';
