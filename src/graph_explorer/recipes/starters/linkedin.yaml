# LinkedIn profiles with their job history, and company pages. Most need a login: gx profile login linkedin https://www.linkedin.com/login
# Markup of 2026 and of 2025, logged in and logged out. It was checked on saved pages and has not been run on the live site.
- name: LinkedInProfile
  starter: linkedin@2
  description: A LinkedIn profile
  match: ["https://www.linkedin.com/in/*", "https://linkedin.com/in/*", "https://*.linkedin.com/in/*"]
  # The key is the profile's address without its country's host, so that all pages of one profile are one person.
  about:
    node: Person
    name: full_name
    key: {regex: 'linkedin\.com/in/([^/?#]+)', template: 'https://www.linkedin.com/in/\1/'}
    fields: {description: headline}
  mask: '\*[*\s]*'
  steps:
    - {scroll: down}
  incomplete_if:
    - missing: "[componentkey$=ExperienceTopLevelSection], [data-testid*=ExperienceTopLevelSection], #experience, section[data-section=experience]"
      reason: The page shows no Experience card. LinkedIn loads it on scrolling, and hides it from logged-out visitors.
    - present: >-
        //*[contains(@componentkey, 'ExperienceTopLevelSection')][.//p]
        [not(.//*[starts-with(@componentkey, 'entity-collection-item')])]
      reason: The Experience card has a layout that this type cannot read.
    - present:
        xpath: >-
          (//*[contains(@componentkey, 'ExperienceTopLevelSection')] | //*[@id='experience']/..)
          //a[normalize-space()]/@href
        regex: '/details/experience/?(?:\?|$)'
      reason: The profile lists only the latest jobs. Its page /details/experience/ lists them all.
  # Fallbacks are in the order 2026, 2025, logged out.
  selectors:
    full_name:
      - {css: ["[componentkey$=Topcard] h1", "[componentkey$=Topcard] h2"], visible: true}
      - {xpath: "(//main//h1 | //section//h1)[//*[@id='experience' or contains(@class, 'text-body-medium')]]", visible: true}
      - "h1.top-card-layout__title"
    headline:
      # The outermost block around the name that has lines of its own. Pronouns are in an inner one.
      - >-
        (//*[contains(@componentkey, 'Topcard')]//*[self::h1 or self::h2])[1]
        /ancestor::div[p][ancestor::*[contains(@componentkey, 'Topcard')]][last()]/p[1][not(starts-with(., '·'))]
      - ".text-body-medium.break-words"
      - ".top-card-layout__headline"
    location:
      - xpath:
          - "//*[contains(@componentkey, 'Topcard')]//p[a[contains(@href, 'contact-info')]]/preceding-sibling::p[last()]"
          - >-
            (//*[contains(@componentkey, 'Topcard')]//*[self::h1 or self::h2])[1]
            /ancestor::div[p][ancestor::*[contains(@componentkey, 'Topcard')]][last()]
            /p/following-sibling::div[1]/p[1][not(a)]
        regex: '^[^·].*'
        optional: true
      - ".text-body-small.inline.break-words"
      - {structured: "Person.address.addressLocality"}
      - ".profile-info-subheader > span:first-child, .profile-info-subheader > div:first-child > span:first-child"
      - {css: ".top-card-layout__first-subline .top-card__subline-item", regex: '^\D+$'}
    about:
      - {css: "[componentkey$=About] [data-testid=expandable-text-box]", without: "button", optional: true}
      - {xpath: "//*[@id='about']/..//*[contains(@class, 'inline-show-more-text')]", without: "button", visible: true}
      - {css: "[data-section=summary] .core-section-container__content", without: "button, .sign-in-modal, .modal"}
    # One record for each role, also where several roles are grouped under one employer.
    jobs:
      # The roles are the items of a list in which some item's second or third line holds a year. An entry with no such
      # list is one role.
      - &linkedin_jobs_2026
        xpath: >-
          //*[(@componentkey | @data-testid)[contains(., 'ExperienceTopLevelSection') or contains(., 'ExperienceDetailsSection')]]
          //*[starts-with(@componentkey, 'entity-collection-item')]//li
          [../li/descendant::p[position() = 2 or position() = 3][not(.//*[@data-testid='expandable-text-box'])]
          [contains(translate(., '123456789٠١٢٣٤٥٦٧٨٩', '0000000000000000000'), '0000')][contains(translate(., '–·', '--'), '-')]]
          | //*[(@componentkey | @data-testid)[contains(., 'ExperienceTopLevelSection') or contains(., 'ExperienceDetailsSection')]]
          //*[starts-with(@componentkey, 'entity-collection-item')][not(ancestor::li[ancestor::*[starts-with(@componentkey, 'entity-collection-item')]])]
          [not(.//li/descendant::p[position() = 2 or position() = 3][not(.//*[@data-testid='expandable-text-box'])]
          [contains(translate(., '123456789٠١٢٣٤٥٦٧٨٩', '0000000000000000000'), '0000')][contains(translate(., '–·', '--'), '-')])]
        many: true
        node: Organization
        relation: worked_at
        key: page
        fields:
          name:
            - {xpath: "./ancestor::*[starts-with(@componentkey, 'entity-collection-item')][last()]/descendant::p[1]", required: true}
            - {xpath: './descendant::p[2][not(re:test(., "\d{4}[^·]{0,6}[-–].* · \d"))]', regex: '^(.+?)(?: · [^·]*)?$'}
          role: "./descendant::p[1]"
          page: &linkedin_page
            xpath: >-
              (./ancestor-or-self::*[self::li or starts-with(@componentkey, 'entity-collection-item')])[1]
              //a[not(ancestor::*[@data-testid='expandable-text-box' or contains(@class, 'show-more')])]/@href
            regex: &linkedin_address '/((?:company|school|showcase)/[^/?#]+)'
            template: 'https://www.linkedin.com/\1/'
            optional: true
          since:
            xpath: &linkedin_dates >-
              ./descendant::p[position() = 2 or position() = 3][not(.//*[@data-testid='expandable-text-box'])]
              [re:test(., '^[^·]{0,16}(19|20|١٩|٢٠)\d\d\b|^\d{4}[年년]')][last()]
            regex: &linkedin_since '^([^·]*?\d{4}[^·]*?)(?:[-–—~〜～·]|$)'
            as: date
          until:
            xpath: *linkedin_dates
            # What follows the dash, if it holds a year. A job with one date and no dash ended then.
            regex: &linkedin_until '^(?:[^·]*?\d{4}[^·]*?[-–—~〜～])?([^-–—~〜～·]*\d{4}[^-–—~〜～·]*)(?:·|$)'
            as: date
            optional: true
      - &linkedin_jobs_2025
        xpath: >-
          //*[@id='experience']/..
          //li[.//*[contains(@class, 't-bold')]][contains(@class, 'artdeco-list__item')
          or ../li//*[contains(@class, 'pvs-entity__caption-wrapper')][contains(translate(., '123456789٠١٢٣٤٥٦٧٨٩', '0000000000000000000'), '0000')]]
          [not(.//li//*[contains(@class, 'pvs-entity__caption-wrapper')][contains(translate(., '123456789٠١٢٣٤٥٦٧٨٩', '0000000000000000000'), '0000')])]
        many: true
        node: Organization
        relation: worked_at
        key: page
        fields:
          name:
            - {xpath: "./ancestor::li[1]/descendant::*[contains(@class, 't-bold')][1]/span[@aria-hidden]", required: true}
            - {css: "span.t-14.t-normal:not(.t-black--light) > span[aria-hidden]", regex: '^(.+?)(?: · [^·]*)?$'}
          role: ".t-bold > span[aria-hidden]"
          page: *linkedin_page
          since: {css: ".pvs-entity__caption-wrapper", regex: *linkedin_since, as: date}
          until: {css: ".pvs-entity__caption-wrapper", regex: *linkedin_until, as: date, optional: true}
      - css: "li.experience-item:not(.experience-group), li.experience-group-position"
        many: true
        node: Organization
        relation: worked_at
        key: page
        fields:
          name:
            - {xpath: "./ancestor::li[1]//*[contains(@class, 'experience-group-header__company')]", required: true}
            - {css: [".experience-item__subtitle", "h4"]}
          role: [".experience-item__title", "h3"]
          page: *linkedin_page
          since: {xpath: "(.//*[contains(@class, 'date-range')]/time)[1]", as: date, optional: true}
          until: {xpath: "(.//*[contains(@class, 'date-range')]/time)[2]", as: date, optional: true}
      - css: "script[type='application/ld+json']"
        json: >-
          ("@graph" || [@])[?"@type" == 'Person'] | [0]
          | [worksFor, alumniOf[?"@type" == 'Organization']][] | @ || `null`
        many: true
        node: Organization
        relation: worked_at
        key: page
        fields:
          name: {json: name, required: true}
          role: {json: member.roleName, optional: true}
          page: {json: url, regex: *linkedin_address, template: 'https://www.linkedin.com/\1/', optional: true}
          since: {json: member.startDate, as: date, optional: true}
          until: {json: member.endDate, as: date, optional: true}
    education:
      - xpath:
          - "//*[contains(@componentkey, 'EducationTopLevelSection')]//*[starts-with(@componentkey, 'entity-collection-item')]"
          # An entry is the block that holds a logo and its lines.
          - >-
            //*[contains(@componentkey, 'EducationTopLevelSection')]//figure
            /ancestor::*[.//p][1][self::div][not(ancestor::a or ancestor::li)]
          - "//*[contains(@componentkey, 'EducationTopLevelSection')]//a[contains(@href, '/school/')][.//p]"
        many: true
        optional: true
        node: Organization
        relation: studied_at
        fields:
          name: "./descendant::p[1]"
          degree: {xpath: './descendant::p[2][not(re:test(., "^\D{0,16}\d{4}[^–-]{0,6}([–-]|$)"))]', optional: true}
          years: {xpath: './descendant::p[position() = 2 or position() = 3][re:test(., "^\D{0,16}\d{4}[^–-]{0,6}([–-]|$)")]', optional: true}
      - xpath: "//*[@id='education']/..//li[contains(@class, 'artdeco-list__item')]"
        many: true
        node: Organization
        relation: studied_at
        fields:
          name: ".t-bold > span[aria-hidden]"
          degree: {css: "span.t-14.t-normal:not(.t-black--light) > span[aria-hidden]", optional: true}
          years: {css: ".pvs-entity__caption-wrapper", optional: true}
      - css: "li.education__list-item"
        many: true
        node: Organization
        relation: studied_at
        fields:
          name: {css: "h3", required: true}
          degree: {css: "h4", optional: true}
          years: {css: ".date-range", optional: true}
      - css: "script[type='application/ld+json']"
        json: >-
          ("@graph" || [@])[?"@type" == 'Person'] | [0].alumniOf[?"@type" == 'EducationalOrganization'] | @ || `null`
        many: true
        node: Organization
        relation: studied_at
        fields:
          name: {json: name, required: true}

- name: LinkedInExperience
  starter: linkedin@2
  description: The whole job history of a LinkedIn profile
  match:
    - "https://www.linkedin.com/in/*/details/experience*"
    - "https://linkedin.com/in/*/details/experience*"
    - "https://*.linkedin.com/in/*/details/experience*"
  about:
    node: Person
    name: full_name
    key: {regex: 'linkedin\.com/in/([^/?#]+)', template: 'https://www.linkedin.com/in/\1/'}
  mask: '\*[*\s]*'
  steps:
    - {scroll: down}
  incomplete_if:
    - missing: "[componentkey^=entity-collection-item], main .pvs-entity__caption-wrapper"
      reason: The page shows no list of jobs. It may not have loaded.
  selectors:
    full_name:
      - {xpath: "(//*[@role='toolbar']//a[contains(@href, '/in/')]//p)[1]", optional: true}
      - ".scaffold-layout-toolbar .artdeco-entity-lockup__title"
    jobs:
      - *linkedin_jobs_2026
      - <<: *linkedin_jobs_2025
        xpath: >-
          //main//li[.//*[contains(@class, 't-bold')]]
          [../li//*[contains(@class, 'pvs-entity__caption-wrapper')][contains(translate(., '123456789٠١٢٣٤٥٦٧٨٩', '0000000000000000000'), '0000')]]
          [not(.//li//*[contains(@class, 'pvs-entity__caption-wrapper')][contains(translate(., '123456789٠١٢٣٤٥٦٧٨٩', '0000000000000000000'), '0000')])]

- name: LinkedInCompany
  starter: linkedin@2
  description: The page of a company or a school on LinkedIn
  match:
    - "https://linkedin.com/company/*"
    - "https://*.linkedin.com/company/*"
    - "https://*.linkedin.com/school/*"
    - "https://*.linkedin.com/showcase/*"
  # The key is spelled like the `page` of a job, so that this page describes the employer that profiles name.
  about:
    node: Organization
    name: name
    key: {regex: 'linkedin\.com/((?:company|school|showcase)/[^/?#]+)', template: 'https://www.linkedin.com/\1/'}
    fields: {url: website, description: about}
  mask: '\*[*\s]*'
  # Fallbacks are in the order logged out, logged in. The logged-in About tab names its rows in the viewer's language.
  selectors:
    name:
      - "h1.top-card-layout__title, h1.org-top-card-summary__title, .org-top-card h1"
      - {xpath: "//main[.//*[@componentkey]]/descendant::*[self::h1 or self::h2][1][contains(//title, normalize-space())]"}
    industry:
      - "[data-test-id=about-us__industry] dd"
      - >-
        //main//*[self::dt or self::div[count(*) = 1]/p][re:test(normalize-space(), '^(Industry|Sector|Secteur|Setor|Settore|Branche)$')]
        /following-sibling::*[1]
      - ".org-top-card-summary-info-list > .org-top-card-summary-info-list__info-item:first-child"
    size:
      - "[data-test-id=about-us__size] dd"
      - >-
        //main//*[self::dt or self::div[count(*) = 1]/p]
        [re:test(normalize-space(), '^(Company size|Tamaño de la empresa|Taille de l.entreprise|Tamanho da empresa|Dimensioni dell.azienda|(Unternehmensg|G)röße)$')]
        /following-sibling::*[1]
      - "a.org-top-card-summary-info-list__info-item-link"
    location:
      - {css: "[data-test-id=about-us__headquarters] dd", optional: true}
      - >-
        //main//*[self::dt or self::div[count(*) = 1]/p][re:test(normalize-space(), '^(Headquarters|Sede( principale)?|Siège social|Hauptsitz)$')]
        /following-sibling::*[1]
      - {css: ".org-top-card-summary-info-list .inline-block > .org-top-card-summary-info-list__info-item:first-child", regex: '^\D+$'}
    website:
      - {css: "[data-test-id=about-us__website] dd a", regex: '^\S+', as: url, optional: true}
      - xpath: >-
          //main//*[self::dt or self::div[count(*) = 1]/p][re:test(normalize-space(), '^(Website|Sitio web|Site( web)?|Sito Web)$')]
          /following-sibling::*[1]
        regex: '^\S+'
        as: url
    founded: {css: "[data-test-id=about-us__foundedOn] dd", as: date, optional: true}
    about: {css: ["[data-test-id=about-us__description]", ".org-about-module__description"], without: "button", optional: true}
