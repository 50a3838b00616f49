// Words that stand beside "password" or "token" in programs and sentences, and that nobody should take for the value.

const set = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

const GRAMMAR = set(`
  a an the this that these those it its my your our their his her i you we they he she me us them is are was were be
  been being am do does did has have had can cannot could may might must shall should will would not no never and or but
  nor if then else when while where which who what why how as at by for from in into of off on onto out over per to up
  via with within without about after before again also always already still just only here there now too very so than
  all any each every some both either more most less other another same such please below above
  der die das ist nicht ein und le la les est pas un une de du et el es en los del por para não um uma il di non не
`);

const USUAL = set(`
  string str text bytes byte int integer number float bool boolean char varchar unknown void object array list dict map
  true false null nil none undefined yes empty optional option option any never symbol function func fn def lambda async
  await new const let var return self cls typeof throw raise yield import export class type interface struct enum
  value val values data input output result response res request req args arg argv opts options params param props
  config cfg conf settings env ctx context body form payload item entry row record field fields name names id user users
  username login email mail host port url uri path file dir database db account client server service app api admin's
  raw plain plaintext clear hash digest cipher code current old next prev previous first last other default temp tmp
  error err ok okay fail failure success valid invalid wrong correct incorrect right bad good fine weak strong short long
  safe unsafe secure insecure blank unset set hidden visible shown known given present absent mandatory necessary public
  private sent kept read write lost gone stolen forgotten random unique different simple easy hard case sensitive
  reset change update check match mismatch manager prompt policy strength length rule rules expiry recovery store storage
  entry box page screen dialog modal flow logic support auth access grant header cookie query flag flags variable
  parameter argument property attribute column table method helper handler provider source format pattern example
  placeholder redacted masked todo tbd ask file basic bearer digest oauth bcrypt scrypt argon keychain vault stdin
  include omit same-origin inherit auto always manual local remote global custom standard normal test tests mock
  confirm submit button label title message description hint help info warning status state count total limit usage
  like something anything nothing everything whatever somewhere instead too though anymore yet later today
  falsch richtig leer incorrecta incorrecto incorreta errata requis obligatoire
`);

const DERIVED = /^[a-z]{3,}(?:ed|ing|ly|tions?|sions?|ments?|ity|ness|[ai]ble|less|ive|ous)$/;

export const isGrammar = (word: string): boolean => GRAMMAR.has(word.toLowerCase());

export const isUsual = (word: string): boolean => isGrammar(word) || USUAL.has(word.toLowerCase());

/** In a sentence, "expired" and "authentication" are known by their endings. */
export const isUsualInProse = (word: string): boolean => isUsual(word) || DERIVED.test(word.toLowerCase());
