import { CascadeFeatures } from '../../../ml/cascade';
import type { PosTag, Sentence } from './token';
import { type TokenPosition, WINDOW_SUBJECTS } from './token-window';

export const TAG_FEATURES = new CascadeFeatures<TokenPosition>(WINDOW_SUBJECTS, {
  quick: 'here.word here.suffixGuess+here.shape+here.cluster back1.tag+here.{word,cluster}',
  rest: `here.{cluster,prefix1,prefix3,suffix1,suffix2,suffix3,suffix4,stem,ending,endingStart2,endingStart4,suffixGuess}
   here.shape+here.capitalisation+back1.shape here.shape+next1.shape
   back1.{tag,word,cluster} back2.word back2.tag+back1.tag back1.tag+here.suffix2
   next1.{word,cluster,suffix3} next2.{word,cluster} here.word+next1.{word,cluster} back1.word+here.word
   here.cluster+next1.cluster back1.tag+next1.cluster back3.tag+back2.pos+back1.pos`,
});

/** Tags greedily from left to right, so that `predictTag` can read the preceding tags. */
export function tagSentence(tokens: Sentence, predictTag: (position: TokenPosition) => PosTag): void {
  for (let index = 0; index < tokens.length; index++) tokens[index].tag = predictTag({ tokens, index });
}
