# A LinkedIn profile with its job history. It needs a login: gx profile login linkedin https://www.linkedin.com/login
# Markup of 2025, from public descriptions. It has not been run on the real site.
# LinkedIn shows the first five or so employers on a profile; LinkedInExperience reads the page that lists them all.
- name: LinkedInProfile
  description: A LinkedIn profile
  match: ["https://www.linkedin.com/in/*", "https://linkedin.com/in/*"]
  steps:
    - {scroll: down}
  selectors:
    full_name: {css: ["main h1", "h1"], visible: true}
    headline: ".text-body-medium.break-words"
    location: {css: ".text-body-small.inline.break-words", optional: true}
    about: {xpath: "//*[@id='about']/..//*[contains(@class, 'inline-show-more-text')]", visible: true, optional: true}
    jobs:
      # One record for each role, also where several roles are grouped under one employer.
      xpath: >-
        //*[@id='experience']/..//li[.//*[contains(@class, 'pvs-entity__caption-wrapper')]]
        [not(.//li//*[contains(@class, 'pvs-entity__caption-wrapper')])]
      many: true
      node: Organization
      relation: worked_at
      key: page
      fields: &linkedin_job
        name:
          - "./ancestor::li[1]/descendant::*[contains(@class, 't-bold')][1]/span[@aria-hidden]"
          - {css: "span.t-14.t-normal > span[aria-hidden]", regex: '^(.+?)(?: · |$)'}
        role: ".t-bold > span[aria-hidden]"
        page: {css: "a[href*='/company/']", attr: href, regex: '^[^?]+', as: url, optional: true}
        since: {css: ".pvs-entity__caption-wrapper", regex: '^(.+?)(?: [-–] | · |$)', as: date}
        until: {css: ".pvs-entity__caption-wrapper", regex: ' [-–] ([^·]*\d{4})', as: date, optional: true}
    education:
      xpath: "//*[@id='education']/..//li[contains(@class, 'artdeco-list__item')]"
      many: true
      optional: true
      node: Organization
      relation: studied_at
      fields:
        name: ".t-bold > span[aria-hidden]"
        degree: {css: "span.t-14.t-normal > span[aria-hidden]", optional: true}
        years: {css: ".pvs-entity__caption-wrapper", optional: true}

- name: LinkedInExperience
  description: The whole job history of a LinkedIn profile
  match: "https://www.linkedin.com/in/*/details/experience*"
  steps:
    - {scroll: down}
  selectors:
    jobs:
      xpath: >-
        //main//li[.//*[contains(@class, 'pvs-entity__caption-wrapper')]]
        [not(.//li//*[contains(@class, 'pvs-entity__caption-wrapper')])]
      many: true
      node: Organization
      relation: worked_at
      key: page
      fields: *linkedin_job
