# What counts as a secret. docs/privacy.md describes the result.
#
# Rules see text without colour codes and with backslash escapes decoded. Each has:
#   id       the kind in [REDACTED:kind]. Where rules overlap, the first one names it.
#   trigger  what Vectorscan looks for. It must hold a literal that is rare in source code. Keep
#            to literals and small classes: a repeat or (?i) slows the search of all text.
#   rest     for a token: what follows the trigger, which must begin a word. Or else:
#   pattern  the PCRE2 expression that confirms it. The group `secret`, if any, is what goes.
#   find     where the pattern is tried: in the `word` (the default), the `line` or the `text`
#            around the trigger. `name`, `key-after`, `key-before`, `insert`, `copy`,
#            `grid` and `encoded` are code.
#   sign     `password`, `token` or `faint` if the match may be a variable or a placeholder, and
#            is to be judged like the value of such a name. `typed` is `password`, but takes any
#            sentence too.
# No pattern may read on without bound and then fail, or time would not be linear.
rules:
  # Private keys: by either armour line, or by the first bytes of the usual encodings.
  - {id: private-key, find: key-after, trigger: 'BEGIN (?:[A-Z0-9]{2,10} ){0,2}PRIVATE KEY|BEGIN OpenVPN Static key V1-|Private-Lines: '}
  - {id: private-key, find: key-before, trigger: '--END (?:[A-Z0-9]{2,10} ){0,2}PRIVATE KEY'}
  - {id: private-key, find: key-after, trigger: 'b3BlbnNzaC1rZXktdj|IBAAKCAQEA|IBAAKCAgEA|IBAAKBgQ|IBADANBgkqhkiG9w0BAQEFAAS|MHcCAQEEI|MC4CAQAwBQYDK2V|MIGHAgEAMBMGByqG'}
  # "PRIVATE KEY" in base64 at each of three offsets, as Kubernetes holds it.
  - {id: private-key, trigger: 'LS0tLS1CRUdJTi', rest: '(?=[A-Za-z0-9+/]{0,24}(?:UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW))[A-Za-z0-9+/]++=*+'}
  - {id: private-key, trigger: 'AGE-SECRET-KEY-1', rest: '[A-Z0-9]{40,}+'}
  - {id: private-key, find: text, trigger: '"kty"', pattern: '"(?:[dpqk]|d[pq]|qi)": ?"(?<secret>[\w-]{22,}+)"', sign: faint}
  - {id: jwt, trigger: 'eyJ|eyAi|ewog', rest: '[\w-]{10,}+(*SKIP)=*+\.(?:[\w-]{8,}+=*+|(?=\.))(?:\.[\w-]++|\.(?=\.)){0,3}+'}
  - {id: jwt, trigger: 'ZXlKaGJHY2lP|ZXlKMGVYQWlP|ZXlKcmFXUWlP', rest: '[\w+/-]{60,}+=*+'}  # in base64 once more
  - {id: private-key, trigger: '[xyz]prv|nsec1', rest: '[A-Za-z0-9]{58,}+', sign: faint}
  - {id: token, trigger: 'gAAAAA', rest: '(?<![+/]gAAAAA)[A-C][\w-]{80,}+(?![+/])=*+'}  # Fernet
  - {id: secret, trigger: 'django-insecure-', rest: '[^\s"'']{30,}+'}
  - {id: secret, trigger: 'base64:', rest: '\K[A-Za-z0-9+/]{43}='}  # Laravel

  # Model providers
  - {id: anthropic, trigger: 'sk-ant-', rest: '[\w-]{20,}+'}
  - {id: openrouter, trigger: 'sk-or-v1-', rest: '[A-Za-z0-9]{32,}+'}
  - {id: langfuse, trigger: 'sk-lf-', rest: '[\w-]{30,}+'}
  - {id: openai, trigger: 'sk-(?:proj|svcacct|admin|None)-', rest: '[\w-]{20,}+'}
  - {id: api-key, trigger: '\bsk-', rest: '[A-Za-z0-9]{20}[\w-]*+'}
  - {id: hugging-face, trigger: 'hf_|api_org_', rest: '(?:oauth_)?[A-Za-z0-9]{30,}+'}
  - {id: groq, trigger: 'gsk_', rest: '[A-Za-z0-9]{40,}+'}
  - {id: xai, trigger: 'xai-', rest: '[A-Za-z0-9]{20}\w{20,}+'}
  - {id: perplexity, trigger: 'pplx-', rest: '[A-Za-z0-9]{40,}+'}
  - {id: replicate, trigger: 'r8_', rest: '[A-Za-z0-9]{30,}+'}
  - {id: nvidia, trigger: 'nvapi-', rest: '[\w-]{40,}+'}
  - {id: cerebras, trigger: 'csk-', rest: '[a-z0-9]{40,}+'}
  - {id: fireworks, trigger: 'fw_', rest: '[A-Za-z0-9]{22,}+'}
  - {id: together, trigger: 'tgp_v1_', rest: '[\w-]{30,}+'}
  - {id: anyscale, trigger: 'esecret_', rest: '[A-Za-z0-9]{20,}+'}
  - {id: bedrock, trigger: 'ABSK|bedrock-api-key-', rest: '[A-Za-z0-9+/]{50,}+=*+'}
  - {id: langsmith, trigger: 'lsv2_', rest: '(?:pt|sk)_\w{30,}+'}
  - {id: pinecone, trigger: 'pcsk_', rest: '\w{40,}+'}
  - {id: tavily, trigger: 'tvly-', rest: '(?:[a-z]{3,4}-)?[A-Za-z0-9]{24,}+'}
  - {id: jina, trigger: 'jina_', rest: '[a-f0-9]{20}[\w-]{20,}+'}
  - {id: llama-cloud, trigger: 'llx-', rest: '[A-Za-z0-9]{40,}+'}
  - {id: e2b, trigger: 'e2b_', rest: '[a-f0-9]{40}'}
  - {id: runpod, trigger: 'rpa_', rest: '[A-Za-z0-9]{40,}+'}
  - {id: wandb, trigger: 'wandb_v1_', rest: '\w{40,}+'}

  # Clouds and hosting
  - {id: aws, trigger: 'AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9]', rest: '[A-Z0-9]{16}(?![A-Za-z0-9])'}
  - {id: aws, trigger: 'IQoJb3JpZ2lu|FwoGZXIvYXdz|FQoGZXIvYXdz', rest: '[A-Za-z0-9+/%]{40,}+=*+'}
  - {id: aws, trigger: 'amzn\.mws\.', rest: '[a-f0-9-]{36}'}
  - {id: aws, trigger: 'da2-', rest: '[a-z0-9]{26}\b'}
  - id: aws  # the secret key has no shape of its own, but follows its id
    find: text
    trigger: 'A[KS]IA[A-Z0-9]{16}'
    pattern: '\bA[KS]IA[A-Z0-9]{16}\b(?s:.{1,100}?)(?<![A-Za-z0-9/])(?![a-f0-9]{40})(?<secret>[A-Za-z0-9/][A-Za-z0-9+/]{39}|\+[A-Za-z0-9+/]{39})(?![A-Za-z0-9+/=])'
    sign: faint
  - {id: google, trigger: 'AIza', rest: '[\w-]{30,}+'}
  - {id: google, trigger: 'ya29\.', rest: '(?:[a-z]\.)?[\w-]{20,}+(?:\.[\w-]{8,}+)*+'}
  - {id: google, trigger: 'GOCSPX-', rest: '[\w-]{20,}+'}
  - {id: google, trigger: '1//0|4/0A|AQ\.Ab8', rest: '[\w-]{40,}+'}
  - {id: firebase, trigger: ':APA91b', pattern: '(?<![\w-])[\w-]{8,30}+:APA91b[\w-]{100,}+'}
  - {id: azure, trigger: '[78]Q~', pattern: '(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{30,}+'}
  - {id: azure, trigger: 'JQQJ99|\+ASt|AzCa|\+ACR|ACDb|\+ASb|\+AEh|AzFu|AzSe|AZDO', pattern: '(?<![\w+/-])(?=[\w+/-]{33,76}?(?:JQQJ99|\+ASt|AzCa|\+ACR|ACDb|\+ASb|\+AEh|AzFu|AzSe|AZDO))[\w+/-]{43,88}+(?![\w+/-])=*+', sign: faint}
  - {id: alibaba, trigger: 'LTAI', rest: '[A-Za-z0-9]{12,24}\b'}
  - {id: tencent, trigger: 'AKID', rest: '[A-Za-z0-9]{32,}+'}
  - {id: yandex, trigger: 'AQVN|y[0-3]_A', rest: '[\w-]{35,}+'}
  - {id: digitalocean, trigger: 'do[opr]_v1_', rest: '[a-f0-9]{40,}+'}
  - {id: cloudflare, trigger: 'v1\.0-', rest: '[a-f0-9]{24}-[a-f0-9]{100,}+'}
  - {id: cloudflare, trigger: 'cf(?:k|ut|at)_', rest: '[A-Za-z0-9]{40,}+'}
  - {id: heroku, trigger: 'HRKU-', rest: '[\w-]{30,}+'}
  - {id: fly, trigger: 'fo1_|fm1[ar]_|fm2_', rest: '[\w+/-]{40,}+=*+'}
  - {id: netlify, trigger: 'nf[pcoub]_', rest: '[A-Za-z0-9]{30,}+'}
  - {id: vercel, trigger: 'vc[pikar]_|vercel_blob_rw_', rest: '[A-Za-z0-9]{16}\w{8,}+'}
  - {id: render, trigger: 'rnd_', rest: '[A-Za-z0-9]{24,}+'}
  - {id: scalingo, trigger: 'tk-us-', rest: '[\w-]{40,}+'}
  - {id: openshift, trigger: 'sha256~', rest: '[\w-]{43}'}
  - {id: rancher, trigger: 'kubeconfig-u|K10[a-f0-9]{8}', rest: '[\w-]{4,60}+:(?::[a-z]++:)?[a-z0-9]{16,}+'}
  - {id: tailscale, trigger: 'tskey-', rest: '[\w-]{16,}+'}
  - {id: databricks, trigger: 'dapi|dose', rest: '[a-f0-9]{32}(?:-\d)?\b'}
  - {id: supabase, trigger: 'sbp_|sb_secret_', rest: '(?:oauth_|v0_)?(?![a-z_-]{22})[\w-]{22,}+'}
  - {id: planetscale, trigger: 'pscale_', rest: '(?:tkn|pw|oauth)_[\w=.-]{30,}+'}
  - {id: neon, trigger: 'napi_|npg_', rest: '(?=[a-z0-9]*+[A-Z]|\w{16})[A-Za-z0-9]{12,}+\b', sign: faint}
  - {id: aiven, trigger: 'AVNS_', rest: '[\w-]{14,}+'}
  - {id: astra, trigger: 'AstraCS:', rest: '[A-Za-z]{20,30}:[a-f0-9]{40,}+'}
  - {id: cockroach, trigger: 'CCDB1_', rest: '\w{40,}+'}
  - {id: clickhouse, trigger: '4b1d', rest: '(?![a-f0-9]{38})[A-Za-z0-9]{38}\b'}
  - {id: terraform, trigger: '\.atlasv1\.', pattern: '\b[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}+'}
  - {id: pulumi, trigger: 'pul-', rest: '[a-f0-9]{40}'}
  - {id: prefect, trigger: 'pn[ub]_', rest: '[A-Za-z0-9]{36,}+'}
  - {id: infracost, trigger: 'ico-', rest: '[A-Za-z0-9]{32}\b'}
  - {id: defined-networking, trigger: 'dnkey-', rest: '[\w=-]{60,}+'}

  # Code hosting and CI
  - {id: github, trigger: 'gh[pousr]_', rest: '[A-Za-z0-9]{20,}+'}
  - {id: github, trigger: 'github_pat_', rest: '\w{30,}+'}
  - {id: gitlab, trigger: 'gl(?:pat|ptt|dt|rt|rtr|cbt|ft|ffct|imt|oas|soat|agent|wt)-|GR1348941', rest: '[\w-]{20,}+(?:\.[a-z0-9]{2}\.[a-z0-9]{9}|\.[a-z0-9]{9}\b)?'}
  - {id: atlassian, trigger: 'ATATT|ATCTT|ATBB|BBDC-', rest: '[\w=+/-]{24,}+'}
  - {id: sourcegraph, trigger: 'sg[pd]_', rest: '(?:[a-f0-9]{16}_|local_)?[a-f0-9]{40,}+'}
  - {id: circleci, trigger: 'CCIP(?:AT|RJ)_', rest: '\w{40,}+'}
  - {id: buildkite, trigger: 'bk(?:ua|aa|ct|pt|ar|aj)_', rest: '[\w-]{40,}+'}
  - {id: octopus, trigger: 'API-', rest: '[A-Z0-9]{26,}+\b'}
  - {id: sonar, trigger: 'sq[uap]_', rest: '[a-f0-9]{40}'}
  - {id: snyk, trigger: 'snyk_[us]at\.', rest: '[\w.-]{30,}+'}

  # Packages and containers
  - {id: npm, trigger: 'npm_', rest: '[A-Za-z0-9]{30,}+'}
  - {id: pypi, trigger: 'pypi-Ag', rest: '[\w-]{40,}+'}
  - {id: rubygems, trigger: 'rubygems_', rest: '[a-f0-9]{40,}+'}
  - {id: nuget, trigger: 'oy2', rest: '[a-z0-9]{43}\b'}
  - {id: clojars, trigger: 'CLOJARS_', rest: '[a-z0-9]{60}'}
  - {id: artifactory, trigger: 'AKCp|cmVmdGtu', rest: '[A-Za-z0-9]{50,}+'}
  - {id: docker, trigger: 'dckr_[po]at_', rest: '[\w-]{20,}+'}
  - {id: docker, trigger: 'SWMTKN-1-|SWMKEY-1-', rest: '[\w+/-]{40,}+'}

  # Chat and mail
  - {id: slack, trigger: 'xox[abcdeoprs][-.]|xapp-|xwfp-', rest: '[\w.+/%=-]{15,}[A-Za-z0-9=]', sign: token}
  - {id: webhook, trigger: 'hooks\.slack\.com/', pattern: 'hooks\.slack\.com/[a-z]++/(?<secret>[\w/]{20,}+)'}
  - {id: webhook, trigger: '/api/webhooks/', pattern: '/api/webhooks/\d++/(?<secret>[\w-]{30,}+)'}
  - {id: webhook, trigger: '/IncomingWebhook/', pattern: '/IncomingWebhook/(?<secret>[\w/-]{30,}+)'}
  - {id: webhook, trigger: 'hooks\.zapier\.com/', pattern: '/hooks/catch/\d++/(?<secret>\w{5,}+)'}
  - {id: webhook, trigger: 'hooks?/', pattern: '//[\w.:-]{4,80}+/(?:[\w.-]{1,20}+/){0,3}?(?:web)?hooks?/(?<secret>[\w-]{20,}+)(?![./])', sign: faint}
  - {id: telegram, trigger: ':AA', pattern: '(?<!\d)\d{6,12}+:AA[\w-]{30,}+'}
  - {id: sendgrid, trigger: 'SG\.', rest: '[\w-]{16,32}+\.[\w-]{30,}+'}
  - {id: mailgun, trigger: 'key-', rest: '(?<![_-]key-)[a-z0-9]{32}\b', sign: faint}
  - {id: intercom, trigger: 'dG9rO', rest: '[A-Za-z0-9+/]{50,}+=*+'}
  - {id: twitch, trigger: 'oauth:', rest: '\K[a-z0-9]{30}\b', sign: faint}
  - {id: mailchimp, trigger: '-us[0-9]', pattern: '\b[a-f0-9]{32}-us\d{1,2}\b'}
  - {id: brevo, trigger: 'xkeysib-|xsmtpsib-', rest: '[\w-]{60,}+'}
  - {id: mailersend, trigger: 'mlsn\.', rest: '[a-f0-9]{40,}+'}
  - {id: matrix, trigger: 'syt_', rest: '\w{30,}+'}
  - {id: facebook, trigger: '\bEAA', rest: '[A-Za-z0-9]{80,}+(?![+/=])'}
  - {id: instagram, trigger: 'IGQV|IGQW|IGAA', rest: '[\w-]{100,}+(?![+/=])'}
  - {id: twitter, trigger: '\bAAAAAAAAAAAAAAAAAAAAA', rest: '(?<![+/]A{21})(?!A{6})[A-Za-z0-9%]{60,120}+(?![A-Za-z0-9+/=])'}

  # Payments and shops
  - {id: stripe, trigger: '[sr]k_(?:live|test|prod)_', rest: '(?:[A-Za-z0-9]{12,}+|(?=[a-z0-9]*+[A-Z])[A-Za-z0-9]{10,}+)'}
  - {id: stripe, trigger: 'whsec_', rest: '[A-Za-z0-9+/]{20,}+=*+'}
  - {id: stripe, trigger: '_secret_', pattern: '\b(?:pi|seti)_[A-Za-z0-9]{24}_secret_(?<secret>[A-Za-z0-9]{20,}+)'}
  - {id: square, trigger: 'sq0(?:atp|atb|csp|csb|idp|rtp)-', rest: '[\w-]{22,}+'}
  - {id: square, trigger: '\bEAAA', rest: '[\w-]{60}(?![\w+/=-])'}
  - {id: braintree, trigger: 'access_token\$', rest: '[a-z]++\$[a-z0-9]{16}\$[a-f0-9]{32}'}
  - {id: paypal, trigger: 'A21AA', rest: '[\w-]{60,}+'}
  - {id: shopify, trigger: 'shp(?:at|ca|pa|ss|ua)_', rest: '[a-fA-F0-9]{32,}+'}
  - {id: razorpay, trigger: 'rzp_(?:live|test)_', rest: '[A-Za-z0-9]{14,}+'}
  - {id: plaid, trigger: 'access-(?:sandbox|development|production)-', rest: '[a-f0-9-]{36}'}
  - {id: flutterwave, trigger: 'FLWSECK', rest: '(?:_TEST)?-?[a-h0-9]{12,}+(?:-X)?'}
  - {id: paddle, trigger: 'pdl_(?:live|sdbx)_', rest: '\w{40,}+'}
  - {id: mercado-pago, trigger: 'APP_USR-', rest: '[a-f0-9-]{50,}+'}
  - {id: easypost, trigger: 'EZ[AT]K', rest: '[A-Za-z0-9]{54}'}
  - {id: shippo, trigger: 'shippo_', rest: '(?:live|test)_[a-fA-F0-9]{40}'}
  - {id: duffel, trigger: 'duffel_', rest: '(?:live|test)_[\w=-]{43}'}

  # Monitoring
  - {id: grafana, trigger: 'glsa_|glc_|eyJrIjoi', rest: '[\w+/]{30,}+=*+'}
  - {id: new-relic, trigger: 'NR(?:AK|JS|II|IQ|AA|RA)-', rest: '[\w-]{19,}+'}
  - {id: new-relic, trigger: 'NRAL', pattern: '\b[A-Za-z0-9]{36}NRAL\b'}
  - {id: sentry, trigger: 'sntry[suai]_', rest: '[\w+/=]{40,}+'}
  - {id: dynatrace, trigger: 'dt0[a-z][0-9]', rest: '\d\.[A-Za-z0-9]{8,24}\.[A-Za-z0-9]{60,}+'}
  - {id: posthog, trigger: 'ph[xs]_', rest: '[A-Za-z0-9]{40,}+'}
  - {id: honeycomb, trigger: 'hc[a-z]ik_', rest: '[a-z0-9]{50,}+'}
  - {id: axiom, trigger: 'xa[ap]t-', rest: '[a-f0-9-]{36}'}
  - {id: datadog, trigger: 'dd(?:api|app|pat)_', rest: '\w{30,}+'}

  # Secret stores
  - {id: vault, trigger: 'hv[sbr]\.', rest: '[\w-]{24,}+', sign: faint}
  - {id: doppler, trigger: 'dp\.(?:pt|st|ct|sa|said|scim|audit)\.', rest: '(?:[\w-]{2,35}\.)?[A-Za-z0-9]{40,}+'}
  - {id: 1password, trigger: 'ops_eyJ', rest: '[\w+/-]{40,}+=*+'}
  - {id: 1password, trigger: '\bA3-', rest: '[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}+){4,5}'}
  - {id: dotenv-vault, trigger: 'dotenv://:', rest: '\Kkey_[a-f0-9]{64}'}

  # Work tools
  - {id: notion, trigger: 'ntn_|secret_', rest: '[A-Za-z0-9]{43,}+'}
  - {id: linear, trigger: 'lin_(?:api|oauth)_', rest: '[A-Za-z0-9]{32,}+'}
  - {id: figma, trigger: 'fig[duor]_|fig[uo][rh]_', rest: '[\w-]{38,}+', sign: faint}
  - {id: postman, trigger: 'PMA[KT]-', rest: '[A-Za-z0-9-]{26,}+'}
  - {id: hubspot, trigger: 'pat-(?:na|eu|ap)[0-9]-', rest: '[a-f0-9-]{36}'}
  - {id: mapbox, trigger: '[spt]k\.eyJ', rest: '[\w-]{20,}+(*SKIP)\.[\w-]{20,}+'}
  - {id: salesforce, trigger: '!AQ|!AR', pattern: '\b00D[A-Za-z0-9]{12,15}![\w.]{60,}+'}
  - {id: launchdarkly, trigger: '(?:api|sdk|mob)-[a-f0-9]{8}-', rest: '(?<![_/.-].{13})[a-f0-9]{4}-4[a-f0-9]{3}-[a-f0-9]{4}-[a-f0-9]{12}(?![\w.-])'}
  - {id: contentful, trigger: 'CFPAT-', rest: '[\w-]{40,}+'}
  - {id: typeform, trigger: 'tfp_', rest: '[\w.=-]{40,}+', sign: faint}
  - {id: frame-io, trigger: 'fio-u-', rest: '[\w=-]{60,}+'}
  - {id: readme, trigger: 'rdme_', rest: '[a-z0-9]{60,}+'}
  - {id: adobe, trigger: 'p8e-', rest: '[\w-]{32}'}
  - {id: apify, trigger: 'apify_api_', rest: '[A-Za-z0-9]{30,}+'}
  - {id: adafruit, trigger: 'aio_', rest: '[A-Za-z0-9]{28}\b'}
  - {id: wakatime, trigger: 'waka_', rest: '[a-f0-9-]{36}'}
  - {id: salesforce, trigger: '5A(?:ep|EP)861', rest: '[\w.=]{60,}+'}
  - {id: voiceflow, trigger: 'VF\.DM\.|VF\.WS\.', rest: '[a-f0-9]{24}\.[A-Za-z0-9]{16}'}
  - {id: teamwork, trigger: 'tkn\.v1_', rest: '[A-Za-z0-9]{60,}+=*+'}
  - {id: endor-labs, trigger: 'endr\+', rest: '[A-Za-z0-9-]{16}'}
  - {id: trello, trigger: 'ATTA', rest: '[a-f0-9]{64}[A-F0-9]{8}'}
  - {id: zoho, trigger: '1000\.', rest: '[a-f0-9]{32}\.[a-f0-9]{32}'}
  - {id: maxmind, trigger: '_mmk', pattern: '\b[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk\b'}
  - {id: settlemint, trigger: 'sm_[aps]at_', rest: '[A-Za-z0-9]{16}\b'}
  - {id: intra42, trigger: 's-s4t2', rest: '[a-z]{2}-[a-f0-9]{64}'}
  - {id: authress, trigger: '\.acc[_-]', pattern: '\b(?:sc|ext|scauth|authress)_\w{5,30}+\.\w{4,6}+\.acc[\w-]{11,33}+\.[\w+/=-]{30,}+'}
  - {id: zuplo, trigger: 'zpka_', rest: '\w{32,}+'}
  - {id: webhook, trigger: 'hc-ping\.com/', rest: '\K[\w-]{22,}+'}

  # Hashes of passwords can be cracked: crypt(3), Apache, Argon2, Django, LDAP, PostgreSQL.
  - {id: password-hash, trigger: '"md5', pattern: '"(?<secret>md5[a-f0-9]{32})"'}
  - id: password-hash
    trigger: '\$2[abxy]\$|\$[156y]\$|\$apr1\$|\$argon2|pbkdf2_sha|\{SSHA\}|SCRAM-SHA-256\$'
    pattern: '(?:\$(?:2[abxy]|[156y]|apr1|argon2\w{1,2})\$|pbkdf2_sha\d++\$|\{SSHA\}|SCRAM-SHA-256\$)(?=[\w./+=,$:]{0,80}?[A-Za-z0-9./+]{20})[\w./+$]++(?:[=,][\w./+$]*+)*+'

  # Credentials in URLs and connection strings
  - id: password
    trigger: '://[^\s/@:]*:[^\s@]'
    pattern: '://[^\s/@:"<>]{0,128}+(?:@[\w.-]{1,64}+)?:(?!\d{1,5}+[/?"'',])(?<secret>(?:[^\s"<>/@]++|/(?!/)){1,8}+(?:@[^\s"<>/@,]{0,64}+(?=@)){0,3}+)@[\w\[$%{/(]'
    sign: password
  - {id: token, trigger: '://[\w-]{16}', pattern: '://(?<secret>[\w-]{16,}+)(?::(?:x-oauth-basic|(?<=[a-f0-9]{32}:)\w{1,64}+)?)?@[\w\[]', sign: faint}
  - {id: password, trigger: '@(?:tcp|unix)\(', pattern: '\b\w{1,64}+:(?<secret>[^\s"'']{1,128}?)@(?:tcp|unix)\(', sign: password}
  - {id: password, find: line, trigger: 'oracle:thin:|sqlplus |expdp |impdp ', pattern: '(?:oracle:thin:|(?:sqlplus|expdp|impdp) (?:-\w++ ){0,3})\w++/(?<secret>[^\s@]{1,128}+)', sign: password}
  - {id: token, trigger: '[?&]code=|appid=', pattern: '(?:[?&]code|\bappid)=(?![a-f0-9]{8}-)(?<secret>[\w%/.~=-]{16,}+)', sign: faint}
  - {id: signature, trigger: '(?i)signature=|\bsig=', pattern: '(?i)(?:[?&;]|Amz-|Goog-|oauth_|(?<![^ ]))(?:signature|sig)="?(?<secret>[\w%+/~=-]{16,}+)', sign: faint}
  - {id: api-key, trigger: 'infura\.io/|alchemy\.com/v2/|alchemyapi\.io/v2/', pattern: '/v[23]/(?<secret>[\w-]{20,}+)', sign: faint}
  - {id: token, trigger: '(?:reset|password|token|invite|confirm|verify|magic-link)/', pattern: '(?:reset|password|token|invite|confirm|verify|magic-link)/(?![a-f0-9]{8}-)(?<secret>[\w-]{24,}+)(?!\.\w)', sign: faint}

  # Headers
  - {id: token, find: line, trigger: '(?i)bearer,? ', pattern: '(?i)\bbearer,? ++(?<secret>[\w.~+/|:-]{7,}[\w=]=*+)', sign: token}
  - {id: password, find: line, trigger: 'Basic [A-Za-z0-9+/]{8}', pattern: '\bBasic (?<secret>[A-Za-z0-9+/]{12,}+=*+)(?![\w-])', sign: faint}
  - {id: password, find: line, trigger: '(?i)authorization', pattern: '(?i)authorization\W{1,8}+(?:basic|negotiate|ntlm) (?<secret>(?-i)(?![a-z]++\b|[A-Z]++\b)[A-Za-z0-9+/]{6,}+=*+)(?![\w(.-])'}
  - {id: token, trigger: '_HEADERS=|honeycomb-team', pattern: '(?:_HEADERS=["'']?[\w-]{1,40}+|honeycomb-team)=(?<secret>[\w-]{20,}+)', sign: faint}
  - {id: password, find: line, trigger: 'Digest username', pattern: '\bresponse="(?<secret>[a-f0-9]{32,}+)'}

  # Command lines. A value is one shell word, quoted or not.
  - id: password
    find: line
    trigger: ' -[uUa]| -[sSkLvfi]u| -s[SkLf]u|--(?:proxy-)?user[ =]|--auth[ =]|-creds[ =]'
    pattern: ' (?:-(?:[sSkLvfi]{1,2}+u|[uUa]) ?|--(?:proxy-user|user|auth|(?:src-|dest-)?creds)[ =])["'']?(?!\d++:|(\w++):\1\b|\w++://|\$\()[\w.@$\\{}/-]{0,80}+(?::|(?<=\w)%)(?<secret>(?!%)[^\s"'']{3,}+)'
    sign: password
  - id: password  # the password is joined to -p; after a space stands a database
    find: line
    trigger: 'mysql|mariadb|7z[ar]? |unrar '
    pattern: '\b(?:mysql\w{0,8}+|mariadb(?:-\w++)?|7z[ar]?|unrar)["'']?,? [^|;&]{0,300}?(?<![^ "''])-p(?|"(?<secret>[^"]++)|''(?<secret>[^'']++)|(?<secret>[^\s"'']++))'
    sign: password
  - id: password
    find: line
    trigger: 'sshpass| login |mongo|redis-cli|valkey-cli|sqlcmd|bcp |ldap[a-z]|zip |ipmitool|mosquitto_|cqlsh|twine |influx |openssl |cypher-shell|rabbitmqadmin|unlock-keychain|useradd|ssh-keygen|htpasswd|_password |add_user |http-basic\.|lftp |kinit '
    pattern: |-
      (?x) \b (?:
          (?: sshpass | (?:docker|podman|buildah|skopeo|nerdctl|registry|oras|crane|az|oc|cf)\ login
            | mongo(?:sh|dump|restore|export|import|stat)?+ | cqlsh | cypher-shell | rabbitmqadmin
            | unlock-keychain | useradd | twine | influx ) (?=\ ) (?: (?!\ ssh\ |\ scp\ )[^|;&] ){0,300}? \ -p\ ?
        | (?:redis|valkey)-cli [^|;&]{0,300}? \ (?:-a|(?i:auth))\ ++
        | (?:sqlcmd|bcp|zip|unzip|ipmitool|mosquitto_[ps]ub) (?=\ ) [^|;&]{0,300}? \ -P\ ?
        | ldap[a-z]{3,8}+ (?=\ ) [^|;&]{0,300}? \ -w\ ++
        | openssl\ (?:enc|aes|des) [^|;&]{0,300}? \ -[kK]\ ++
        | ssh-keygen [^|;&]{0,300}? \ -[NP]\ ++
        | htpasswd (?:\ -\w++){0,3}? \ -\w{0,4}b\w{0,4}+ (?:\ -\w++){0,3}+ (?:\ [^\s|;&>]{1,200}+){1,2} \ (?![|;&>])
        | config\ (?:-[\w-]++\ )?http-basic\.\S{1,80}+\ \S{1,80}+\  | lftp\ [^|;&]{0,300}?-u\ [\w.@-]{1,80}+, | kinit\ \S{1,80}+\ <<<\ ?
        | rabbitmqctl\ (?:add_user|change_password)\ \S{1,80}+\ )
      (?| "(?<secret>[^"]++) | '(?<secret>[^']++) | (?<secret>[^\s"'-][^\s"']*+) )
    sign: password
  - {id: cookie, find: line, trigger: ' -b ["'']?\w+=', pattern: ' -b ["'']?\w++=(?<secret>[^\s"'';]++)', sign: faint}
  - {id: cookie, find: line, trigger: '\t(?:TRUE|FALSE)\t/', pattern: '\t(?:TRUE|FALSE)\t\d++\t[^\t]{1,80}+\t(?<secret>[^\s"]++)', sign: faint}
  - {id: password, trigger: 'pass:', pattern: '(?<=[ "''])pass:(?<secret>[^\s"'']{3,}+)', sign: password}
  - id: password
    find: line
    trigger: 'chpasswd|sudo -S|-stdin|--with-token'
    pattern: '\b(?:echo|printf)(?: -n| ["'']?%s["'']?)? ["'']?(?:\w{1,32}+:)?(?<secret>[^\s"''|]{3,200}+)["'']? ?\| ?(?:[^|]{0,200}?(?:chpasswd|-stdin|--with-token)|sudo -S)'
    sign: password
  - {id: password, find: line, trigger: 'ConvertTo-SecureString', pattern: 'SecureString (?:-String )?["''](?<secret>[^"'']{1,200}+)', sign: password}

  - {id: secret, find: line, trigger: 'vault login |vault operator unseal |gh secret set ', pattern: '\b(?:vault (?:login|operator unseal)|gh secret set \w++ (?:-b|--body)) ["'']?(?<secret>[^\s"''-][^\s"'']*+)', sign: token}
  - id: secret  # commands whose very purpose is to store a secret
    find: line
    trigger: 'create secret |vault (?:kv put|write) |put-parameter |secret set |(?:cargo|wandb) login |nuget push |ACL SETUSER |mc alias set |net user |::add-mask::|::set-output '
    pattern: |-
      (?x) (?: (?:create\ secret\ [^|;&]{0,300}? | \G(?<!^)["']?\ ) --from-literal[=\ ]["']?(?!user|host|port|url)[\w.-]++=
             | vault\ (?:kv\ put|write)\ [^|;&]{0,300}?\ value= | (?:put-parameter|keyvault\ secret\ set)\ [^|;&]{0,300}?--value[=\ ]
             | (?:cargo|wandb)\ login\  | nuget\ push\ [^|;&]{0,300}?\ -k\  | ACL\ SETUSER\ [^>]{1,200}+>
             | mc\ alias\ set\ (?:\S{1,200}+\ ){3} | \bnet\ user\ \S{1,80}+\  | ::add-mask::
             | ::set-output\ name=[\w-]{0,40}?(?i:token|secret|password|key):: )
      ["']?(?<secret>[^\s"'/-][^\s"']*+)
    sign: token

  - id: secret  # written to a file that is named for it
    find: line
    trigger: '["''] > '
    pattern: '\b(?:echo|printf)(?: -n| ["'']?%s["'']?)? ["''](?<secret>[^\s"'']{3,200}+)["''] > [\w./~-]{0,80}?(?<![a-z])(?:pass|password|secret|token)(?:\.txt)?(?![\w./-])'
    sign: token
  - id: secret  # alone on the line after a command that prints it, or a sentence that announces it
    find: text
    trigger: '\$ (?:echo|printenv|cat) |gh auth token|-access-token|get-login-password|following (?:password|token)|Password for |(?:password|token|key) is:|\(Pdb\) p |> process\.env|>>> (?:settings\.|password|secret|api_key|token\b)'
    pattern: |-
      (?x) (?: (?:\$\ (?:echo|printenv|cat)|>>>|\(Pdb\)\ p|>(?=\ process))\ [^\s|>;]{0,80}? (?i:token|secret|password|_pass|(?:api|secret|access|master)[_.-]?key) (?:\.txt)?\}?"?
             | gh\ auth\ token | print-access-token | get-login-password
             | (?:following\ (?:password|token)|Password\ for|(?:password|token|key)\ is) [^\n:]{0,120}+: )
      (?: \r?\n (?:[^\n|]{0,60}+\||[\d:.TZ-]{20,30}+|[+-])?+ [\ \t]{0,20}+ ){1,3}+ '?(?<secret>[^\s"']{6,}+) (?=[\r\n"']|$)
    sign: token

  # Sentences that give an account
  - id: password
    find: line
    trigger: '[lL]og ?[iI]n|LOGIN|[sS]ign ?in |[cC]redentials|, pass '
    pattern: |-
      (?xi) (?: \b(?:log\ ?in|sign\ ?in|credentials)\b [a-z\ :]{0,30}? \ [\w.@-]{2,60}+ \ /\ 
              | \b(?:log|sign)\ ?in\ as\ [\w.@-]{2,60}+\ with\  | \bcredentials:\ [\w.@-]{2,60}+/
              | \buser(?:name)?\ [\w.@-]{2,60}+,\ pass\  | \b[a-z]\d{1,4}+\ (?-i:LOGIN)\ \S{1,80}+\ )
      (?<secret>[^\s"'/]{5,}[^\s"'/.,)])(?![\w/])
    sign: token
  - id: password
    find: line
    trigger: '(?:ACCOUNT|LOGIN|USER|USERINFO|BASIC)[=:]|(?:ccount|ogin|[uU]ser|userinfo)(?:=|: |": | = ")'
    pattern: '(?i)(?:account|login|user|userinfo|basic)["'']? ?[:=] ?["'']?[a-z][\w.@-]{1,60}+:(?![\w.-]*+[:/])(?<secret>[^\s"'',;]{8,}+)'
    sign: token

  # SQL and other protocols
  - id: password
    find: line
    trigger: '(?i)identified (?:by|with)'
    pattern: '(?i)identified (?:with \w++ )?(?:by|as) (?:password )?(?|''(?<secret>[^'']{1,200}+)|"(?<secret>[^"]{1,200}+)|(?<secret>(?=[a-z_]{0,40}+\d)[\w#$]++ ?+(?=;)))'
    sign: password
  - {id: password, find: line, trigger: 'PASSWORD |(?i:(?:with|encrypted|login) password )', pattern: '(?:\bPASSWORD(?: FOR \S{1,80} =)?|(?i:(?:with|encrypted|login) password)) [EN]?''(?<secret>[^'']{1,200}+)''', sign: password}
  - {id: secret, find: insert, trigger: 'VALUES|\) ?values'}
  - {id: secret, find: copy, trigger: '\) FROM stdin;'}
  - {id: secret, find: grid, trigger: '(?:[cC]olumns["'']?|(?:[hH]eaders?|column_names|columnNames)["'']|"fields"|"cols") ?[:=] ?\['}
  - {id: password, find: line, trigger: 'AUTH PLAIN ', pattern: 'AUTH PLAIN (?<secret>[A-Za-z0-9+/]{12,}+=*+)'}

  # Files and calls where only its place marks a password
  - {id: password, find: line, trigger: ':(?:5432|5433|6432|5439|\*):', pattern: '(?<![^\s+:>"-])[\w.*-]{1,200}+:(?:543\d|6432|\*):[\w*-]++:[\w.*@-]++:(?<secret>(?!\*)[^\s"]++)', sign: password}
  - {id: password, find: line, trigger: ' password ', pattern: '\b(?:login \S{1,80}+|^[\s\d+]{2,12}+)\s*+password (?<secret>[^\s"]++)(?=\s*+$|"| account| machine)', sign: password}
  - {id: password, find: line, trigger: 'requirepass|masterauth', pattern: '\b(?:requirepass|masterauth) "?(?<secret>[^\s"]++)(?=\s*+$|"| -)', sign: password}
  - id: password
    find: line
    trigger: '(?:[aA]uth|edentials) ?= ?\(|(?:[aA]uth|[lL]ogin|edentials?|tication|nnection|enticate)\([b"'']'
    pattern: '(?:[aA]uth|[lL]ogin|Credentials?|Authentication|getConnection|authenticate)(?: ?= ?)?\((?:["''][^"'']{1,200}+["''], ?){1,2}["''](?<secret>[^"'']{1,200}+)["''](?:\.toCharArray\(\))?\)'
    sign: password
  - id: password
    find: line
    trigger: '(?:smtp|imap|ftp|mail|server)\.login\(|FTP\(|create_(?:super)?user\(|bcrypt\.|password_hash\('
    pattern: |-
      (?x) (?: \b(?:smtp|imap|ftp|mail|server)\.login\( (?&argument)
             | (?:\bFTP|objects\.create_(?:super)?user)\( (?&argument){2}
             | (?:bcrypt\.(?:hash|compare|checkpw)\w{0,4}+|password_hash)\( )
      b?["'](?<secret>[^"']{1,200}+)  (?(DEFINE) (?<argument> [^,()]{1,100}+,\ ? ) )
    sign: password
  - {id: password, find: text, trigger: '"auth": ?\[', pattern: '"auth": ?\[[^"\[\]{]{0,80}+"[^"]{1,80}+",[^"\]]{0,80}+"(?<secret>[^"]{1,200}+)"[^",\]]{0,80}+\]', sign: token}
  - {id: password, find: line, trigger: 'BUNDLE_', pattern: 'BUNDLE_\w{1,80}?__(?:COM|ORG|NET|IO|DEV)(?:: |=)["'']?(?<secret>[^\s"'']++)', sign: password}
  - {id: password, find: line, trigger: 'mysqli?(?:_connect)?\(|new PDO\(', pattern: '(?:mysqli?(?:_connect)?|new PDO)\((?:["''][^"'']{0,200}+["''], ?){2}["''](?<secret>[^"'']{1,200}+)', sign: password}
  - {id: secret, find: line, trigger: 'Fernet\(|hmac\.new\(|SecretKeySpec\(|HMAC256\(|[ (]crypt\(', pattern: '(?:Fernet|hmac\.new|SecretKeySpec|HMAC256|\bcrypt)\(b?["''](?<secret>[^"'']{1,200}+)', sign: token}
  - {id: password, find: line, trigger: 'snmp-server community |(?:secret|password) [05789] ', pattern: '(?:snmp-server community|(?:enable|username \S{1,40}+) (?:secret|password) \d) (?<secret>[^\s"]++)', sign: password}
  - {id: password, find: line, trigger: '(?i)(?:seed|recovery)[ _]?phrase', pattern: '(?i)phrase["'']?(?: is:?| ?[:=]) ["'']?(?<secret>(?:[a-z]{3,8}+ ){11,23}[a-z]{3,8}+)'}
  - {id: password, find: line, trigger: 'PIN|pin["'':= ]', pattern: '(?:\bpin|(?<![A-Z])PIN|(?:card|user|sim)_pin)["'']?(?:: | ?= ?)["'']?(?<secret>\d{4,8}+)(?![\w.-])'}
  - {id: secret, find: line, trigger: 'jwt\.(?:sign|verify|encode|decode)\(|createHmac\(', pattern: '(?:jwt\.[a-z]{4,6}+|createHmac)\((?:\{[^{}]{0,200}+\}|[^,{]{1,80}+), ?b?["''](?<secret>[^"'']{1,200}+)', sign: password}
  - id: password  # typed into a browser by a script: Playwright, Selenium, Cypress and their like
    find: text
    trigger: '\.(?:fill|FillAsync|type|send_keys|[sS]endKeys|press_?[sS]equentially|setValue|val)\(["''`\r\n]|\)\.value ?= ?["'']|\.type\(screen\.|fill_in ["'']'
    pattern: |-
      (?x) (?&password_field) (?:
          # The field is found first: by a variable's name, or by a call and more calls after it.
          (?: \w{0,30}+(?=\.) | (?:[^()\n]|\([^()\n]{0,40}+\)){0,80}+ \) (?:\]["']\))? \)? )
          (?: (?&dot) (?:[fF]irst|last|nth|eq|clear|click|focus|should)\b (?:\([^()\n]{0,40}+\))? ){0,4}+
          (?&dot) (?: (?:fill|FillAsync|type|send_keys|[sS]endKeys|press_?[sS]equentially|setValue|val) \( (?:\r?\n[^\n"'`(]{0,60}+(?<!\w))?
                    | value\ ?=\ ? )
          # The field is the argument before.
        | [\w\ ]{0,40}+ (?: ["'],\ with: | /i?\), | ["']?\]["'], ) \ ? )
      (?| "(?<secret>[^"\n]{1,200}+) | ['`](?<secret>(?:[^'`\n]|\b'(?=[a-z]{0,2}\ \w)){1,200}+)(?=['`]) )
      (?(DEFINE) (?<dot> (?:\r?\n[^\n.()]{0,60}+(?<!\w))? \. ) )
    sign: typed
  - id: password  # the same by a tool's call, whichever of the two arguments comes first
    find: text
    trigger: '(?:[sS]elector|element|locator)["'']?(?::|: |=)["'']|"type": ?"textbox"|"by": ?"'
    pattern: |-
      (?x) (?| (?: (?:elector|element|locator|"by":[^{}]{1,80}?"value) (?&is) (?&field)
                 | "name":\ ?" (?&field) [^{}]{0,60}?"textbox" )
               (?:(?!elector|element|locator)[^{}]){0,160}? \b(?:[tT]ext|keys|[vV]alue) (?&is) (?<secret>(?&string))
             | \b(?:text|keys|value)["']?(?::\ ?|=)["'] (?<secret>(?&string))
               (?=["'],\s{0,40}+["']?(?:selector|element|locator) (?&is) (?&field)) )
      (?(DEFINE) (?<is> ["']?(?::\ ?|=)["'] )
                 (?<string> (?:[^"'\n]|\b'(?=[a-z]{0,2}\ [a-z]++[\ \x22'])){1,200}+ )
                 (?<field> (?> (?:(?!["'],)[^\n{}]){0,80}? (?&password_field) ) ) )
    sign: typed
  - id: password  # and as Playwright's snapshot of the page then shows it
    find: line
    trigger: 'textbox "'
    pattern: 'textbox "[^"]{0,40}?(?&password_field)[^"]{0,40}+"(?: \[[^\]]{1,30}+\]){0,4}+: "?(?<secret>[^"\r]{1,200}+)'
    sign: typed
  - id: password  # typed by a call or a sentence that names both the field and the text
    find: line
    trigger: 'fill in ["'']|(?:fill[( ]|\.type\()["''][#.\[ip]|["''] (?:in|into|as) (?:the |["''])?[pP]ass'
    pattern: |-
      (?x) (?| \b(?:fill|type)(?:\(|\ |\ in\ ) ["'](?>[^"']{0,80}? (?&password_field)) [^"']{0,40}+["'] (?:,\ ?|\ with\ |\ )
               (?| "(?<secret>[^"]{1,200}+) | ['`](?<secret>(?:[^'`]|\b'(?=[a-z]{0,2}\ \w)){1,200}+) )
             | \b(?i:type|enter|input|fill)s?\ ["'](?<secret>[^"']{1,200}+)["']\ (?:in|into|as)\ (?:the\ |["'])?
               (?&password_field) )
    sign: typed
  - id: password  # typed at a prompt by expect or pexpect
    find: text
    trigger: 'send (?:-- )?"|sendline\(["'']'
    pattern: 'expect\b(?>[^\n]{0,60}?(?:assword|(?&password_field)))[^\n]{0,40}?(?:\n[^\n]{0,60}?)?\bsend(?:line\(| (?:-- )?)["''](?<secret>[^"''\r\n]{1,200}+)'
    sign: typed
  - id: secret  # every value under the data of a Kubernetes Secret
    find: text
    trigger: 'kind: Secret\b'
    pattern: |-
      (?x) (?: (?: kind:\ Secret\b (?s:(?!kind:|---).){0,1000}? \b(?:data|stringData):
                 | \bdata: (?=(?:\r?\n[^\n]{0,40}?\ \ [^\n]{1,2000}+){1,20}+\n[^\n]{0,40}?kind:\ Secret\b) )
             | \G(?<=[\w=+/"'])(?<!\A) )
      \r?\n [^\n]{0,40}? \ \ (?!name:|namespace:|type:|kind:)[\w.-]++:\ ["']?(?<secret>[^\s"'|>]++)["']?
    sign: password

  # Everything else that has a name. The words are those of `password`, `token` and `faint` below.
  - {id: secret, find: name, trigger: '(?i)pass|pwd|_pw|psk|secret|token|key|auth|cred|cookie|session|sess?id|[_.]sid|jwt|pepper|mnemonic|_pat\b|hmac|csrf|xsrf|_salt|_seed|[_.]login|_sk\b|kennwort|(?-i)Pw\b'}

  - id: email
    trigger: '\w@[A-Za-z0-9]'
    pattern: |-
      (?x) ://[^\s/@":]{0,128}+:[^\s@"]{1,512}+@(?:[^\s@"/,]{0,64}+@){0,3}+ (*SKIP)(*FAIL)  # a URL's password and host
      | (?<![\w.%]) (?<![^\s"'`(<\[,:=>][+-]) (?<!//)
      (?!(?:git|hg|root|ubuntu|ec2-user|centos|azureuser|vagrant|deploy)@)  # accounts of machines
      [A-Za-z0-9_] [\w.%+'-]{0,63}+ (?<![.'+-]) @ (?!v?\d++\.\d++\.\d|\d\.?\d?x\.|openssh\.com|libssh\.org)
      (?:[A-Za-z0-9][A-Za-z0-9-]{0,62}+\.){1,8}
      (?! (?:png|jpe?g|gif|svg|webp|js|mjs|ts|css|json|ya?ml|lock|tgz|zip|patch|service|socket|timer|slice|so|py|rb|go|txt|html|T|shape)\b )
      (?:[a-z]{2,24}+|[A-Z]{2,24}+) (?![\w(@-]|\.\w|:[\w.-]*+[/~])

  # Asks for a second search, with %41 and &quot; decoded.
  - {id: encoded, find: encoded, trigger: '%(?:2[02]|3[ADad]|40)|&quot;|&#34;|&#39;|&#x27;|&apos;'}

# Tokens whose prefix is too common to be a trigger. These are tried on every long random word.
unmarked:
  - {id: discord, pattern: '\b[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,40}+(?![\w-])', sign: faint}
  - {id: vault, pattern: '(?<![\w.])s\.[A-Za-z0-9]{24}\b(?![(.])', sign: faint}
  - {id: twilio, pattern: '\bSK[a-fA-F0-9]{32}\b'}
  - {id: resend, pattern: '\bre_[A-Za-z0-9]{8}_[A-Za-z0-9]{24}\b'}
  - {id: airtable, pattern: '\bpat[A-Za-z0-9]{14}\.[a-f0-9]{64}'}
  - {id: dropbox, pattern: '\bsl\.(?:u\.)?[\w-]{100,}+'}
  - {id: harness, pattern: '\b[ps]at\.[\w-]{22}\.[A-Za-z0-9]{24}\.[A-Za-z0-9]{20,}+'}
  - {id: crates-io, pattern: '(?<![\w/])(?<![\w/][+-])cio[A-Za-z0-9]{32}(?![\w+/-])'}
  - {id: firecrawl, pattern: '\bfc-[a-f0-9]{32}\b'}
  - {id: bitwarden, pattern: '\b0\.[a-f0-9-]{36}\.[A-Za-z0-9]{30}:[A-Za-z0-9+/]{22}=='}
  - {id: infisical, pattern: '\bst\.[a-f0-9-]{24,36}+\.[a-f0-9]{32}(?:\.[a-f0-9]{32})?'}
  - {id: asana, pattern: '(?<![\w/])[12]/\d{13,19}+(?:/\d{13,19}+)?:[a-f0-9]{32}\b'}
  - {id: facebook, pattern: '(?<!\d)\d{15,16}+\|(?![a-f0-9-]{27})[\w-]{27}(?![\w-])', sign: faint}
  - {id: mailgun, pattern: '(?<![\w/.])[a-f0-9]{32}-[a-f0-9]{8}-[a-f0-9]{8}(?![\w/-])'}
  - {id: mandrill, pattern: '(?<![\w/.])(?<!\w-)md-(?=[\w-]{0,20}[A-Z])[\w-]{22}(?![\w./-])', sign: faint}
  - {id: lob, pattern: '\btest_[a-f0-9]{35}\b'}
  - {id: clickup, pattern: '\bpk_\d{4,9}+_[A-Z0-9]{32}\b'}
  - {id: klaviyo, pattern: '\bpk_(?:\w{6}_)?[a-f0-9]{34}\b'}
  - {id: telegram, pattern: '(?<![\w:.])\d{8,10}+:[\w-]{35}(?![\w./-])', sign: faint}
  - {id: okta, pattern: '(?<![\w/.])(?<![\w/][+-])00(?=[\w-]{0,20}[G-Z])(?=[\w-]{0,20}[g-z])[\w-]{40}(?![\w+/=-])', sign: faint}
  - {id: sanity, pattern: '(?<![\w/+])sk[A-Za-z0-9]{79}(?:[A-Za-z0-9]{99})?(?![\w+/=-])', sign: faint}
  - {id: webex, pattern: '\b[A-Za-z0-9]{64}_[A-Za-z0-9]{4}_[a-f0-9-]{36}'}
  - {id: woocommerce, pattern: '\bc[ks]_[a-f0-9]{40}\b'}
  - {id: dropbox, pattern: '(?<![\w+/])[A-Za-z0-9][\w-]{10}A{10}[\w-]{43}(?![\w+/=-])', sign: faint}
  # A version or a short label, a dot and a very long random part: PASETO, Phoenix, Yandex.
  - {id: token, pattern: '(?<![\w/.])(?<![\w/.][+-])(?!wamid)[A-Za-z]\w{0,11}+(?:\.[a-z]{1,8}+(?=\.))?\.(?!_[ZR])(?=[\w-]{0,20}[A-Z])[\w-]{56,}+(?:\.[\w-]{16,}+)*+(?![+/(]|\.\w)', sign: faint}

# Names are split into words at case changes and punctuation, and compared in lower case.
words:
  # The last word of a name says what its value is.
  password: >-
    password passwd passphrase passcode passwort kennwort pass pwd pw psk secret mnemonic pepper
    storepass keypass sshpass requirepass bindpw rootpw
  token: >-
    token auth authorization credential credentials creds cookie cookies jwt apikey sessid phpsessid
    jsessionid csrf xsrf secrets passwords
  faint: key keys session sessionid sid hmac tokens pat salt seed login sk
  # The word before it can make a key a secret ...
  guarding: >-
    access account admin api app application auth aws client consumer crypto db database decryption
    deploy encryption enc ftp hmac jwt ldap license licence mail master mongo mysql pg postgres priv
    private proxy rabbitmq redis root secret security service session shared sign signing smtp sql
    ssh storage stream subscription unseal user webhook write
  # ... or show that it is none.
  harmless: >-
    public pub publishable primary foreign sort partition cache idempotency object s row lookup hash
    host page next continuation pagination sync cancel cancellation resume max min num total prompt
    completion input output cached reasoning eos bos pad unk sep cls mask special unexpected stop
    start end first second last has is use no show hide forgot translation dedup dedupe routing
    shard unique index map dict group item project issue metric lock restore commit build site gpg
    tmux test tests render compiler existing pull socket random
  # Words after it that change nothing: API_KEY_PROD.
  variant: >-
    value val string str text data base b hex raw plain plaintext encoded prod production dev staging
    test live local old new current default confirm confirmation again primary secondary v phrase
    header
  # Words after it that make the value something else: TOKEN_FILE.
  about: >-
    id ids name names file filename path dir url uri endpoint type kind length len size count limit
    env var ref field label prefix suffix format pattern regex policy hint prompt error message
    algorithm alg method mode version expiry expires ttl timeout at time arn fingerprint digest sha
    checksum hash index usage provider class source stdin required enabled commit sock
  # Words of messages, types and code. A value made of them is not a password.
  plain: >-
    null none nil undefined true false yes no on off empty unset blank not required optional missing
    invalid incorrect wrong failed failure error denied expired unknown default hidden masked redacted
    removed omitted filtered sensitive encrypted enabled disabled string str bytes text int bool
    boolean any object char varchar number value data input output result args arguments options
    config settings self this password passwd pass pwd token key credentials auth prompt user username
    name be been for or if from must should can cannot will
    your you enter please use used too has have provided given set reset changed new old current
    example placeholder todo tbd ok passed success stdin ask inherit external include omit env file
    await async lambda return new_password old_password type as by when which
  # Prefixes of ids and hashes, which look like tokens and are not.
  id_prefix: >-
    call toolu srvtoolu mcptoolu tooluse tool msg req resp chatcmpl cmpl run step thread asst file
    batch msgbatch ft ftjob fc rs ws vs org user usr acct cus ch pi pm sub evt price in cs txn
    seti sha sha1 sha256 sha384 sha512 md5 blake id ids uuid trace span job task session conv item
    gen container dpl prj team pk pub public tmp temp cache build nonce etag request event order
    snapshot commit cursor doc node hash checksum pod tx rev
  # Prefixes that say "key".
  key_prefix: sk key api apikey token tok pat secret live sec ak priv signkey rk
  # Words before the credentials in a header's value.
  scheme: bearer basic token apikey key bot oauth jwt ssws splunk dpop negotiate ntlm
  # As `plain`, but a passphrase may have them too.
  filler: the a an is are was to of and in with that it

syntax:
  # What may stand between a name and its value. secret_context.c knows the groups by number.
  link: |-
    (?x) \G (?:
        # 1: a pair of name and value, as in Kubernetes, .NET settings and multipart forms
        ( ["']?,? (?:\r?\n[^\n]{0,80}?|\ *+) (?<!\w) ["']?(?:(?:Parameter)?[Vv]alue|content)["']?\ ?[:=]\ *+ (?![|>])
        | "(?:,|:\ ?\{) (?:[^"{}\[\]]{0,80}+ "(?!\w{0,20}(?:[nN]ame|[kK]ey|[vV]alue)")\w{1,30}+": \ ?(?:"[^"]{0,80}+"|[\w.]{1,20}+), ){0,4}+
          [^"{}\[\]]{0,80}+ "[vV]alue":\ ?
        | " (?:\ (?!value=|type="submit)[\w-]{1,30}+(?:="[^"\n]{0,100}+")?+){1,6}+ \ value=(?=")
        | "\r?\n\r?\n(?=[^\s"]{1,200}+(?:["\r\n]|$))
        | "\ *+\{ \s{0,40}+ (?:[^{}]{0,200}?\s)?? (?:default|value) \ *+=\ *+ (?=") )
        # 2: a YAML block
      | ( ["']?:\ ++[|>][+-]?\ *+\r?\n )
        # 3: an XML element
      | ( (?: </(?:key|name)>(?:\r?\n)?[^<\n]{0,80}+<(?:string|value) | "(?=>) | (?:\ [\w:]++="[^"\n]{0,200}+"){0,4}+ )
          > (?:<!\[CDATA\[|\r?\n(?:[^<\n]{0,60}[\ \t])?)? )
        # 4: code, where only a quoted value counts: a call, a comparison, a typed declaration
      | ( (?: ["'`]?\ ?,\ ?(?:default=)?|["']\]?\)?\ ?(?:\|\||\?\?|or)\ | \ (?:\|\||\?\?|or)\ | [({] | ["']?\]?\ ?[=!]==?\ ?
            | (?::\ \w{1,12}+)?\ =\ Field\((?:default=)?
            | \.equals\( | (?: :\ ?[&\w][\w\[\]<>.|?'\ ]{0,30}? | \ (?:string|\[\]byte|As\ String) | \[\d*+\] ) \ ?=\ ?
            | ["']?\ ?[:=]\ ?(?:\[\]byte|SecretStr|Secret|(?:\w{1,20}+\.)?String(?:Ptr)?|Some|Buffer\.from|String::from|new\ String)?[(\[]
              (?:\r?\n[^\n"'(=]{0,60}?\ \ )?\s{0,40}
            | "\]=>\r?\n [^\n"]{0,60}? string\(\d++\)\x20
            | ["']?\ ?[:=]\r?\n\ ++ )
          (?:[bruLN@]|u8)? (?=["'`]) )
        # 5: an assignment
      | ( ["'`]?\]?(?:\*\*)? [\ \t]{0,40}+ (?: =>|:=|\?=|\|\|=|<-|->|=(?!=)|:(?![:?+-]|//)|:- ) (?:\*\*(?=\ ))? [\ \t]{0,40}+
          (?:!!(?:str|binary)\ |(?<=:\ )&\w{1,40}+\ (?=\S))? (?:(?:[bruLN@]|u8)(?=["']))? )
        # 6: a table's cell, the next item of a Redis reply, a sentence, a flag
      | ( :?</t[dh]>(?:\r?\n)?[^<\n]{0,80}+<td[^<>]{0,80}+>(?:<code>)?
        | "\r?\n [^\n"]{0,60}? [02468]\)\ (?=")
        | [`*]{0,2}+ [\ \t]{1,40}+
          (?: (?:\||\xE2\x94\x82|\.{3,60}+:?|<<<)\ ++
            | (?:(?:for|of|on)\ (?:[\w@.'"-]{1,40}+\ ){1,4}?)? (?:is\ set\ to|(?:has\ been\ |was\ )?(?:set|changed|reset)\ to|is\ now|is|was|to)\b(?!\ (?:generated|created)):?\ ++
            | (?:provided|used|value|\d{1,2}|\([\w\ ]{1,20}+\))\ ?[:=]\ ++
            | (?:(?:is\ |was\ )?(?:generated|created|set)\ )?for\ (?:[\w@.'"-]{1,40}+\ ){0,3}?[\w@.'"-]{1,40}+:\ ++ )?+ (?:\*\*)? )
    )
  # Values that stand for a secret, or say where it is.
  stand_in: |-
    (?x) ^ (?:
        \[REDACTED | \$[{(] | \$(?:[A-Z_][A-Z0-9_]*+|[a-z_]++\d?|[a-z]++(?:[A-Z][a-z]++)++|\d)(?:$|[.:/\[-]) | \$env:
      | \#?\{(?:\{|[\w.\[\]'"():!\ ]*+\}|$) | %(?:[({]|[sdrvq](?:$|\W)|\w++%$) | <(?:%|[\w\ |/:.-]++(?:>|$)) | @\w++@$ | __\w+__$
      | \[[A-Za-z\ _-]++\]?$ | \([a-z\ ]++\)?$ | [*&!][A-Za-z][a-z_]++$ | [:@][a-z_]++$ | --?[a-z][a-z-]*+(?:$|=)
      | (?:~|\.{1,2})?/(?:[a-z0-9_.-]++(?:/|$))(?:[\w.-]++/?)*+$ | /(?:Users|home|etc|var|run|tmp|opt)/ | [A-Za-z]:\\
      | [a-z][a-z0-9+]{1,12}+:// | arn: | (?:vault|env|file|ssm|secretsmanager|sha\d++|md5): | projects/ | os\.environ
      | [A-Z][A-Z0-9]{0,15}+(?:_[A-Z]{1,15}+\d{0,3}+)++$ | (?:process\.env|secrets|var|env)\.\w
      | v?\d++(?:\.\d++){2}(?:$|[+-]) | [\^~<>=]{1,2}\d++\.\d | \d{4}-\d\d-\d\d(?:$|T) | ssh-(?:rsa|ed25519) | AWS4-HMAC
      | (?:Control|Meta|ControlOrMeta)\+[A-Za-z]$
      | (?:RFC|SHA|sha)-?\d{1,4}+$ | [\w.]{0,30}PrivateKey[A-Za-z]{0,20}+$
      | [\w./-]+\.(?:pem|key|crt|json|txt|ya?ml|py|js|ts|go|rs|java|html|p12|jks|csv|png|gz)(?::\d++)*+$
      | (?i: (?:your|insert|enter|replace|put) (?:[_-]|\ (?:\w++\ ){0,3}(?:pass|pwd|key|token|secret|me$|here$))
           | [\w-]{0,40}[_-]here$ | [\w-]{0,12}?x{5,}+$ )
      | [A-Za-z]++:\ ?$ | (?:[a-z_.][\w.-]*+/){2,}+[a-z_][a-z_.-]*+$
      | [\w-]{0,12}+(?:\*{3}|\.{3}|\xE2\x80\xA6|\xE2\x80\xA2) )
  # Unquoted values that are code: a call, an index, a member, a name of several words, a type.
  code: |-
    (?x) ^ [!*&(\[{+-]{0,2}+ (?:
        [A-Za-z_$@][\w$]*+ (?:(?:\??\.|::|->)[A-Za-z_$][\w$]*+)*+ !?(?:[(\[{]|<[A-Z]|\?$|[,|=][a-z_\d-]*+$|:[a-z_]*+$|\|[a-z_]++[:|])
      | [A-Za-z_$@][\w$]*+ (?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*+)++ !?$
      | _*+[a-z]++\d?(?:_++[a-z]++\d?)++_*+$ | _++[a-z]\w*+$ | [a-z]++(?:[A-Z][a-z]++)++\d?$
      | (?:u?int|float|[iuf]|utf-?|sha-?|base|md|[AHRE]S|AES-?|OAuth|oauth|pass(?:word)?(?=\d$)|pwd(?=\d$))\d{1,3}(?:_t)?$ )
    | ^ [(\[{]
  # What a bare "key" holds in caches and databases: a UUID, a labelled hash, a GPG fingerprint.
  lookup_key: |-
    (?x) ^ (?: [a-f0-9]{8}(?:-[a-f0-9]{4}){3}-[a-f0-9]{12}$ | (?:[A-Za-z0-9][\w.]{0,20}+[:-]){1,8}+[a-f0-9]{16,}+$
             | [A-F0-9]{40}$ | \( )
  # What marks a browser's password field, in its selector or label, and not a link or a message
  # about one. Patterns above have it as (?&password_field).
  password_field: '(?i:(?<!forgot.)(?:passw(?!ordless)|pwd|passcode|passphrase)(?!(?:or)?d?[ _-]?(?:error|hint|help|link|button|message|strength)))'
