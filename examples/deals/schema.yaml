relations:
  - id: acquired
    description: one company bought another
    subject: organisation
    object: organisation
    examples:
      - "[Norvane Group](subject) bought [Keltrix Ltd](object) in 2019."
      - "[Brightwell Foods](object) was acquired by [Tarn Holdings](subject)."
      - "[Corvid Bank](subject) completed its takeover of [Ashby Trust](object)."
  - id: sued
    description: one company took another to court
    subject: organisation
    object: organisation
    examples:
      - "[Marlow Textiles](subject) sued [Denby Mills](object) over a patent."
      - "[Quill Media](object) is being sued by [Lantern Books](subject)."
      - "[Fenwick Motors](subject) filed a lawsuit against [Arden Steel](object) in May."
