// Libraries' functions by which something leaves the program.

const VERB = '(get|post|put|patch|delete|head|request|send|stream)';

const EFFECTS: readonly (readonly [kind: 'request' | 'mail', origin: RegExp])[] = [
  ['request', /^(globalThis\.|window\.)?fetch$|^(node:)?https?\.(get|request)$/],
  [
    'request',
    new RegExp(`^(axios|ky|got|node-fetch|undici|ofetch)(\\.default)?(\\.create\\(\\))?(\\.(${VERB}|fetch))?$`),
  ],
  ['request', new RegExp(`^(requests|httpx|aiohttp)(\\.\\w*(Session|Client|session)(\\(\\))?)?\\.${VERB}$`)],
  ['request', /^urllib\.request\.urlopen$/],
  ['request', /^net\/http\.((Default)?Client(\(\))?\.)?(Do|Get|Head|Post|PostForm)$/],
  ['request', new RegExp(`^(Net\\W+HTTP|Faraday|HTTParty|RestClient)\\b.*\\b(${VERB}|start|get_response|post_form)$`)],
  [
    'request',
    new RegExp(
      `^(GuzzleHttp|Psr\\WHttp\\WClient|Illuminate\\WSupport\\WFacades\\WHttp)\\b.*\\b(${VERB}|sendRequest)$|^curl_exec$`,
    ),
  ],
  [
    'request',
    /\bRestTemplate\W+(exchange|execute|put|delete|\w+For\w+)$|\b(Web|Rest)Client\b.*\.retrieve$|\bOkHttpClient\W+newCall$/,
  ],
  ['request', /\bHttpClient\W+(send|sendAsync|(Get|Post|Put|Patch|Delete|Send)\w*Async)$/],
  ['request', /^reqwest\b.*\b(get|send)$|\bURLSession\b.*\b(data|dataTask)$/],
  [
    'mail',
    /^django\.core\.mail\.(.*\.send|send_\w*mail|mail_\w+)$|^smtplib\..*\.send(mail|_message)$|^flask_mail\..*\.send$/,
  ],
  ['mail', /^nodemailer\b.*\.sendMail$|^net\/smtp\.(SendMail|.*\.Data)$|MailSender\W+send$|\bSmtpClient\W+Send\w*$/],
];

/** What a call of a library's function with this origin sets off outside the program, if anything. */
export function effectOfOrigin(origin: string): 'request' | 'mail' | undefined {
  return EFFECTS.find(([, pattern]) => pattern.test(origin))?.[0];
}
